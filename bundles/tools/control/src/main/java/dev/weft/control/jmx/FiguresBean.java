package dev.weft.control.jmx;

import dev.weft.api.FabricException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.ReflectionException;
import javax.management.openmbean.TabularData;
import org.jspecify.annotations.Nullable;

/** A bean whose attributes are whatever figures there are at the moment, in types that any JMX client has. */
record FiguresBean(String description, Supplier<Map<String, Object>> figures, Map<String, Runnable> operations)
        implements DynamicMBean {
    @Override
    public Object getAttribute(String name) throws AttributeNotFoundException {
        Object value = figures.get().get(name);
        if (value == null) {
            throw new AttributeNotFoundException("there are no figures named " + name + " at the moment");
        }
        return value;
    }

    @Override
    public AttributeList getAttributes(String[] names) {
        Map<String, Object> now = figures.get();
        return new AttributeList(Stream.of(names)
                .filter(now::containsKey)
                .map(name -> new Attribute(name, now.get(name)))
                .toList());
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException(attribute.getName() + " cannot be set");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public @Nullable Object invoke(String name, Object[] arguments, String[] signature) throws ReflectionException {
        Runnable operation = operations.get(name);
        if (operation == null) {
            throw new ReflectionException(new NoSuchMethodException(name));
        }
        operation.run();
        return null;
    }

    @Override
    public MBeanInfo getMBeanInfo() {
        return new MBeanInfo(
                getClass().getName(),
                description,
                attributes(),
                null,
                operations.keySet().stream()
                        .map(name -> new MBeanOperationInfo(name, name, null, "void", MBeanOperationInfo.ACTION))
                        .toArray(MBeanOperationInfo[]::new),
                null);
    }

    /** The server asks for these as it registers the bean, when the registry may be unable to say. */
    private MBeanAttributeInfo[] attributes() {
        try {
            return new TreeMap<>(figures.get())
                    .entrySet().stream()
                            .map(each -> new MBeanAttributeInfo(
                                    each.getKey(), typeOf(each.getValue()), each.getKey(), true, false, false))
                            .toArray(MBeanAttributeInfo[]::new);
        } catch (IllegalStateException | FabricException _) {
            return new MBeanAttributeInfo[0];
        }
    }

    private static String typeOf(Object value) {
        return (value instanceof TabularData ? TabularData.class : value.getClass()).getName();
    }
}
