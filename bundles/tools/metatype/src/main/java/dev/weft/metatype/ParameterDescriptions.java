package dev.weft.metatype;

import dev.weft.api.ParameterInfo;
import dev.weft.api.Registry;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.AttributeDefinition;
import org.osgi.service.metatype.MetaTypeProvider;
import org.osgi.service.metatype.ObjectClassDefinition;

/** Describes the PID {@code dev.weft} from the parameters of the bundles that are installed at that moment. */
@Component(property = MetaTypeProvider.METATYPE_PID + "=" + ParameterDescriptions.PID)
public final class ParameterDescriptions implements MetaTypeProvider {
    static final String PID = "dev.weft";

    private final Registry registry;

    @Activate
    public ParameterDescriptions(@Reference Registry registry) {
        this.registry = registry;
    }

    @Override
    public ObjectClassDefinition getObjectClassDefinition(String id, @Nullable String locale) {
        return new Definition(registry);
    }

    @Override
    public String @Nullable [] getLocales() {
        return null;
    }

    private record Definition(Registry registry) implements ObjectClassDefinition {
        @Override
        public String getName() {
            return "Weft";
        }

        @Override
        public String getID() {
            return PID;
        }

        @Override
        public String getDescription() {
            return "The parameters of Weft and its providers. An empty value stands for the default.";
        }

        @Override
        public AttributeDefinition @Nullable [] getAttributeDefinitions(int filter) {
            return filter == REQUIRED
                    ? null
                    : registry.parameters().stream()
                            .map(parameter -> new Attribute(registry, parameter))
                            .toArray(AttributeDefinition[]::new);
        }

        @Override
        public @Nullable InputStream getIcon(int size) {
            return null;
        }
    }

    private record Attribute(Registry registry, ParameterInfo parameter) implements AttributeDefinition {
        @Override
        public String getName() {
            return parameter.variable();
        }

        @Override
        public String getID() {
            return parameter.name();
        }

        @Override
        public String getDescription() {
            return parameter.help() + " It takes " + parameter.type() + ".";
        }

        @Override
        public int getCardinality() {
            return 0;
        }

        @Override
        public int getType() {
            return STRING;
        }

        @Override
        public String @Nullable [] getOptionValues() {
            return null;
        }

        @Override
        public String @Nullable [] getOptionLabels() {
            return null;
        }

        @Override
        public String validate(String value) {
            try {
                registry.checkParameter(parameter.name(), value);
                return "";
            } catch (IllegalArgumentException e) {
                return String.valueOf(e.getMessage());
            }
        }

        @Override
        public String[] getDefaultValue() {
            return new String[] {parameter.defaultValue()};
        }
    }
}
