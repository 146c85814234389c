package dev.weft.cli.top;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.weft.api.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The perf hook's rows: rates and latencies from its last interval, beside the totals. */
final class Flows {
    private static final List<String> KEY = List.of("endpoint", "operation", "peer");
    private static final List<String> COLUMNS =
            List.of("process", "endpoint", "operation", "ops/s", "MB/s", "p50 us", "p99 us", "count", "errors", "peer");

    private record Flow(String process, JsonObject total, JsonObject lately) {
        long rate() {
            return Math.round(figure("per_second", 0));
        }

        List<Object> row() {
            return List.of(
                    process,
                    total.get("endpoint").getAsLong(),
                    total.get("operation").getAsString(),
                    rate(),
                    figure("bytes_per_second", 0) / 1e6,
                    figure("p50_ns", Double.NaN) / 1e3,
                    figure("p99_ns", Double.NaN) / 1e3,
                    total.get("count").getAsLong(),
                    total.get("errors").getAsLong(),
                    total.get("peer").getAsString());
        }

        private double figure(String column, double ifIdle) {
            JsonElement value = lately.get(column);
            return value == null || value.isJsonNull() ? ifIdle : value.getAsDouble();
        }
    }

    private final List<Flow> flows = new ArrayList<>();

    void add(String process, List<JsonObject> total, List<JsonObject> interval) {
        Map<List<String>, JsonObject> lately = new HashMap<>();
        interval.forEach(row -> lately.put(keyOf(row), row));
        total.forEach(row -> flows.add(new Flow(process, row, lately.getOrDefault(keyOf(row), new JsonObject()))));
    }

    @Override
    public String toString() {
        List<List<Object>> rows = flows.stream()
                .sorted(Comparator.comparingLong(Flow::rate).reversed())
                .map(Flow::row)
                .toList();
        return rows.isEmpty() ? "" : new Table("flows", COLUMNS, rows).toString();
    }

    private static List<String> keyOf(JsonObject row) {
        return KEY.stream().map(column -> row.get(column).getAsString()).toList();
    }
}
