package dev.weft.control.jmx;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;

/** Turns a {@link Table} into JMX's own kind, keyed by the number of the row. */
final class OpenTables {
    private static final String ROW = "row";

    private OpenTables() {}

    static TabularData of(Table table) {
        Map<String, OpenType<?>> types = new LinkedHashMap<>(Map.of(ROW, SimpleType.LONG));
        List<Map<String, Object>> records = table.records();
        table.columns().stream()
                .filter(column -> !column.isBlank())
                .forEach(column -> types.putIfAbsent(column, typeOf(column, records)));
        String[] columns = types.keySet().toArray(String[]::new);
        try {
            CompositeType rowType =
                    new CompositeType(ROW, ROW, columns, columns, types.values().toArray(OpenType<?>[]::new));
            TabularData data = new TabularDataSupport(new TabularType("table", "table", rowType, new String[] {ROW}));
            for (Map<String, Object> record : records) {
                Map<String, Object> values = new HashMap<>(Map.of(ROW, (long) data.size()));
                types.forEach((column, type) ->
                        values.computeIfAbsent(column, _ -> as(type, requireNonNull(record.get(column)))));
                data.put(new CompositeDataSupport(rowType, values));
            }
            return data;
        } catch (OpenDataException e) {
            throw new IllegalStateException("the table " + table.name() + " does not fit JMX: " + e.getMessage(), e);
        }
    }

    private static OpenType<?> typeOf(String column, List<Map<String, Object>> records) {
        if (records.stream().allMatch(row -> row.get(column) instanceof Long)) {
            return SimpleType.LONG;
        }
        return records.stream().allMatch(row -> row.get(column) instanceof Number)
                ? SimpleType.DOUBLE
                : SimpleType.STRING;
    }

    private static Object as(OpenType<?> type, Object value) {
        if (type.equals(SimpleType.DOUBLE)) {
            return ((Number) value).doubleValue();
        }
        return type.equals(SimpleType.STRING) ? value.toString() : value;
    }
}
