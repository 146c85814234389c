package dev.weft.cli.top;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.api.Report;
import dev.weft.api.Table;
import dev.weft.control.Answer;
import dev.weft.control.WeftProcess;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One picture: the traffic of all processes in one table, the busiest first, and then what other hooks say. */
final class Frame {
    private static final String PERF = "perf";

    private final Flows flows = new Flows();
    private final List<String> remarks = new ArrayList<>();
    private final List<String> uncounted = new ArrayList<>();
    private final List<String> others = new ArrayList<>();

    private Frame() {}

    /** From each process's answer to {@code stats}. */
    static String of(Map<WeftProcess, Answer> answers, Path directory) {
        Frame frame = new Frame();
        answers.forEach(frame::add);
        String heading =
                "weft top  " + LocalTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("HH:mm:ss"))
                        + "  " + answers.size() + (answers.size() == 1 ? " process" : " processes");
        if (answers.isEmpty()) {
            frame.remarks.add("No Weft process listens in " + directory + ".");
        } else if (!frame.uncounted.isEmpty()) {
            String target = frame.uncounted.size() == 1 ? frame.uncounted.getFirst() : "all";
            frame.remarks.add("Nothing is counted in " + String.join(", ", frame.uncounted) + ". To start: weft ctl "
                    + target + " hook add perf");
        }
        return Stream.concat(
                        Stream.of(heading, String.join("\n", frame.remarks), frame.flows.toString()),
                        frame.others.stream())
                .map(String::stripTrailing)
                .filter(part -> !part.isEmpty())
                .collect(joining("\n\n"))
                .replaceAll("[\\p{C}&&[^\\n]]", "?");
    }

    private void add(WeftProcess process, Answer answer) {
        if (!answer.isDone()) {
            remarks.add(answer.text());
            return;
        }
        JsonObject stats = JsonParser.parseString(answer.json()).getAsJsonObject();
        JsonObject reports = stats.getAsJsonObject("reports");
        if (stats.getAsJsonArray("hooks").asList().stream()
                .noneMatch(rule -> rule.getAsString().matches(PERF + "(@.*)?"))) {
            uncounted.add(process.id());
        } else if (!reports.has(PERF)) {
            remarks.add("perf has seen no traffic in " + process.id() + " yet.");
        }
        reports.asMap().forEach((hook, element) -> {
            Map<String, JsonElement> tables =
                    element.getAsJsonObject().getAsJsonObject("tables").asMap();
            List<String> notes = element.getAsJsonObject().getAsJsonArray("notes").asList().stream()
                    .map(note -> note.getAsString().lines().findFirst().orElse(""))
                    .toList();
            if (hook.equals(PERF)) {
                flows.add(process.id(), rowsOf(tables.get("total")), rowsOf(tables.get("interval")));
            }
            List<Table> shown = tables.entrySet().stream()
                    .filter(each -> !hook.equals(PERF))
                    .map(each -> tableOf(each.getKey(), rowsOf(each.getValue())))
                    .toList();
            others.add(new Report(process.id() + " " + hook, shown, notes).toString());
        });
    }

    private static List<JsonObject> rowsOf(@Nullable JsonElement table) {
        return table instanceof JsonArray rows
                ? rows.asList().stream().map(JsonElement::getAsJsonObject).toList()
                : List.of();
    }

    private static Table tableOf(String name, List<JsonObject> rows) {
        List<String> columns =
                rows.stream().flatMap(row -> row.keySet().stream()).distinct().toList();
        return new Table(
                name,
                columns,
                rows.stream()
                        .map(row -> columns.stream()
                                .map(column -> cellOf(row.get(column)))
                                .toList())
                        .toList());
    }

    private static Object cellOf(@Nullable JsonElement value) {
        if (value == null || value.isJsonNull()) {
            return Double.NaN;
        } else if (!value.getAsJsonPrimitive().isNumber()) {
            return value.getAsString();
        } else if (value.getAsString().matches("-?\\d+")) {
            return value.getAsLong();
        }
        return value.getAsDouble();
    }
}
