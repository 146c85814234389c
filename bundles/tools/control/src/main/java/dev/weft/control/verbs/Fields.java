package dev.weft.control.verbs;

import dev.weft.api.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the objects of an answer's JSON. */
final class Fields {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    Fields with(String name, @Nullable Object value) {
        values.put(name, value);
        return this;
    }

    Map<String, @Nullable Object> map() {
        return values;
    }

    /** JSON has no word for a missing figure but null. */
    static List<Map<String, @Nullable Object>> rows(Table table) {
        return table.records().stream()
                .map(row -> {
                    Fields fields = new Fields();
                    row.forEach((name, value) -> fields.with(
                            name, value instanceof Double figure && !Double.isFinite(figure) ? null : value));
                    return fields.map();
                })
                .toList();
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
