package dev.weft.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Figures under named columns. {@link #toString} aligns them.
 *
 * @param rows each with a {@link String}, {@link Long} or {@link Double} for every column; NaN means no figure
 */
public record Table(String name, List<String> columns, List<List<Object>> rows) {
    public Table {
        columns = List.copyOf(columns);
        rows = rows.stream().map(List::copyOf).toList();
        for (List<Object> row : rows) {
            if (row.size() != columns.size()) {
                throw new IllegalArgumentException("the row " + row + " does not fit the columns " + columns);
            }
        }
    }

    /** The rows, each as a map from column to value. */
    public List<Map<String, Object>> records() {
        return rows.stream().map(this::recordOf).toList();
    }

    @Override
    public String toString() {
        List<List<String>> lines = Stream.concat(Stream.of(columns), rows.stream())
                .map(line -> line.stream().map(Table::text).toList())
                .toList();
        String format = IntStream.range(0, columns.size())
                .mapToObj(column -> formatOf(column, lines))
                .collect(Collectors.joining("  "));
        return lines.stream()
                .map(line -> format.formatted(line.toArray()).stripTrailing() + "\n")
                .collect(Collectors.joining());
    }

    private Map<String, Object> recordOf(List<Object> row) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            values.put(columns.get(column), row.get(column));
        }
        return values;
    }

    private String formatOf(int column, List<List<String>> lines) {
        int width = lines.stream().mapToInt(line -> line.get(column).length()).reduce(1, Math::max);
        return (rows.stream().anyMatch(row -> row.get(column) instanceof Number) ? "%" : "%-") + width + "s";
    }

    /** Names come from bundles and peers, and must not steer a terminal. */
    private static String text(Object value) {
        if (value instanceof Double figure) {
            return figure.isNaN() ? "-" : String.format(Locale.ROOT, "%.1f", figure);
        }
        return value.toString().replaceAll("\\p{C}", "?");
    }
}
