package dev.weft.standalone;

import static java.util.stream.Collectors.joining;

import dev.weft.api.Monitor;
import dev.weft.api.Report;
import dev.weft.conformance.Node;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one hook reports, in forms that are easy to compare. */
record Reported(Monitor monitor, String hook) {
    Report report() {
        return monitor.reports().stream()
                .filter(report -> report.hook().equals("ofi_hook_" + hook))
                .findAny()
                .orElse(new Report(hook, List.of(), List.of()));
    }

    List<Map<String, Object>> rows(String table) {
        return report().tables().stream()
                .filter(each -> each.name().equals(table))
                .flatMap(each -> each.records().stream())
                .toList();
    }

    List<Map<String, Object>> rows(String table, Node node) {
        Long number = monitor.numberOf(node.endpoint());
        return rows(table).stream()
                .filter(row -> number.equals(row.get("endpoint")))
                .toList();
    }

    /** A node's rows, each as these columns with spaces between. */
    List<String> lines(String table, Node node, String... columns) {
        return rows(table, node).stream()
                .map(row -> Stream.of(columns)
                        .map(column -> row.get(column).toString())
                        .collect(joining(" ")))
                .toList();
    }

    long sum(String table, String column) {
        return rows(table).stream().mapToLong(row -> (Long) row.get(column)).sum();
    }
}
