package dev.weft.registry.negotiation;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.weft.api.Attributes;
import dev.weft.api.Limit;
import dev.weft.spi.ParameterType;
import java.lang.reflect.ParameterizedType;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the cells of a test's table, such as {@code capabilities=MESSAGE+SEND transmit.shared=true INJECT_SIZE=8}. */
final class Table {
    private Table() {}

    static Attributes attributes(String cell) {
        Attributes result = Attributes.builder().build();
        for (String field : ParameterType.split(requireNonNullElse(cell, ""), " ")) {
            String[] parts = field.split("=", -1);
            result = Character.isUpperCase(field.charAt(0))
                    ? result.toBuilder()
                            .limit(Limit.valueOf(parts[0]), Long.parseLong(parts[1]))
                            .build()
                    : (Attributes) with(result, List.of(parts[0].split("\\.", -1)), parts[1]);
        }
        return result;
    }

    /** The actual values of the fields that a cell names, written as that cell is. */
    static String project(Attributes actual, String cell) {
        return ParameterType.split(cell, " ").stream()
                .map(field -> field.split("=", -1)[0])
                .map(name -> name + "="
                        + (Character.isUpperCase(name.charAt(0))
                                ? actual.limits().get(Limit.valueOf(name))
                                : read(actual, name)))
                .collect(joining(" "));
    }

    private static String read(Object record, String path) {
        Object value = record;
        for (String name : path.split("\\.", -1)) {
            value = get(value, name);
        }
        return value instanceof Set<?> set
                ? set.stream().map(Object::toString).collect(joining("+"))
                : String.valueOf(value);
    }

    private static Object with(Object record, List<String> path, String text) {
        Object[] values = Stream.of(record.getClass().getRecordComponents())
                .map(part -> !part.getName().equals(path.getFirst())
                        ? get(record, part.getName())
                        : path.size() > 1
                                ? with(get(record, part.getName()), path.subList(1, path.size()), text)
                                : parse(part.getGenericType(), text))
                .toArray();
        get(record, path.getFirst()); // fails on a misspelt name
        try {
            return record.getClass().getConstructors()[0].newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(text, e);
        }
    }

    private static Object parse(java.lang.reflect.Type type, String text) {
        if (type instanceof ParameterizedType set) {
            return ParameterType.split(text, "+").stream()
                    .map(each -> parse(set.getActualTypeArguments()[0], each))
                    .collect(Collectors.toSet());
        }
        Object[] constants = ((Class<?>) type).getEnumConstants();
        if (constants == null) {
            return type == boolean.class ? (Object) Boolean.valueOf(text) : text;
        }
        return Stream.of(constants)
                .filter(each -> each.toString().equals(text))
                .findAny()
                .orElseThrow();
    }

    private static Object get(Object record, String name) {
        try {
            return record.getClass().getMethod(name).invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }
}
