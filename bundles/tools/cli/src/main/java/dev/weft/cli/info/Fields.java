package dev.weft.cli.info;

import static java.util.stream.Collectors.joining;

import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.api.Symbolic;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Named values in order, which print as {@code fi_info}'s indented text or as a JSON object. */
final class Fields {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    Fields with(String name, @Nullable Object value) {
        values.put(name, plain(value));
        return this;
    }

    /** For a constant that libfabric calls {@code unset} when there is none. */
    Fields with(String name, @Nullable Symbolic value, String unset) {
        return with(name, value == null ? unset : value);
    }

    Fields with(Limits limits, Limit... shown) {
        Stream.of(shown).forEach(limit -> with(limit.symbol(), limits.get(limit)));
        return this;
    }

    /** Maps, lists, numbers and text. */
    Map<String, @Nullable Object> plain() {
        return values;
    }

    /** The lines, each after this indent. */
    String text(String indent) {
        return text(values, indent);
    }

    private static String text(Map<?, ?> fields, String indent) {
        StringBuilder lines = new StringBuilder();
        fields.forEach((name, value) -> lines.append(indent)
                .append(name)
                .append(
                        switch (value) {
                            case null -> ": (null)\n";
                            case Map<?, ?> nested -> ":\n" + text(nested, indent + "    ");
                            case List<?> list ->
                                list.stream().map(String::valueOf).collect(joining(", ", ": [ ", " ]\n"));
                            default -> ": " + value + "\n";
                        }));
        return lines.toString();
    }

    private static @Nullable Object plain(@Nullable Object value) {
        return switch (value) {
            case null -> null;
            case Number number -> number;
            case Fields nested -> nested.values;
            case Symbolic constant -> constant.symbol();
            case Collection<?> several -> several.stream().map(Fields::plain).toList();
            default -> value.toString();
        };
    }
}
