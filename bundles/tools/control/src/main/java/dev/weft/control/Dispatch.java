package dev.weft.control;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.api.FabricException;
import dev.weft.api.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Sends a command to the processes that its first word names, and makes one answer of theirs. */
record Dispatch(ControlClient client, Path folder) {
    private static final int LONGEST_COMMAND_SHOWN = 80;

    Answer run(List<String> given) {
        List<String> words = given.stream()
                .filter(word -> !word.equals(Commands.JSON_OPTION))
                .toList();
        try {
            return dispatch(words).shownFor(given);
        } catch (IllegalArgumentException | FabricException e) {
            return Answer.failed(String.valueOf(e.getMessage())).shownFor(given);
        }
    }

    private Answer dispatch(List<String> words) {
        if (words.equals(List.of("list"))) {
            return list();
        } else if (words.size() < 2 || !words.getFirst().strip().matches("all|[\\d.]+")) {
            return Answer.misused("give list, or a process id or all and then a command, as in: ctl all status");
        }
        List<String> command = words.subList(1, words.size());
        return words.getFirst().strip().equals("all")
                ? all(command)
                : client.call(client.find(words.getFirst()), command, folder);
    }

    private Answer list() {
        List<List<Object>> rows = new ArrayList<>();
        List<Map<String, Object>> data = new ArrayList<>();
        client.callEach(client.processes(), _ -> List.of("status"), folder).forEach((process, answer) -> {
            JsonObject status = JsonParser.parseString(answer.json()).getAsJsonObject();
            Map<String, Object> entry = identify(process);
            if (answer.isDone()) {
                long endpoints = status.getAsJsonArray("endpoints").size();
                String hooks = status.getAsJsonArray("hooks").asList().stream()
                        .map(JsonElement::getAsString)
                        .collect(joining(";"));
                String command = status.get("command").getAsString();
                rows.add(List.of(process.id(), endpoints, hooks.isEmpty() ? "-" : hooks, shortened(command)));
                entry.put("endpoints", endpoints);
                entry.put("hooks", status.get("hooks"));
                entry.put("command", command);
            } else {
                rows.add(List.of(process.id(), Double.NaN, "-", "(" + reason(process, answer) + ")"));
                entry.put("error", reason(process, answer));
            }
            data.add(entry);
        });
        Table table = new Table("processes", List.of("process", "endpoints", "hooks", "command"), rows);
        return Answer.done(rows.isEmpty() ? nobody() : table.toString(), data);
    }

    private Answer all(List<String> command) {
        Map<WeftProcess, Answer> answers = client.callEach(client.processes(), each -> wordsFor(each, command), folder);
        if (answers.isEmpty()) {
            return Answer.failed(nobody());
        } else if (answers.values().stream().allMatch(answer -> answer.status() == Answer.MISUSED)) {
            return answers.values().iterator().next();
        }
        boolean brief =
                answers.values().stream().noneMatch(answer -> answer.text().contains("\n"));
        StringBuilder text = new StringBuilder();
        List<Map<String, Object>> data = new ArrayList<>();
        answers.forEach((process, answer) -> {
            Map<String, Object> entry = identify(process);
            String shown = answer.isDone() ? answer.text() : "failed: " + reason(process, answer);
            text.append(brief ? process.id() + ": " + shown + "\n" : "== " + process.id() + "\n" + shown + "\n\n");
            if (answer.isDone()) {
                entry.put("result", JsonParser.parseString(answer.json()));
            } else {
                entry.put("error", reason(process, answer));
            }
            data.add(entry);
        });
        boolean done = answers.values().stream().allMatch(Answer::isDone);
        return Answer.of(done ? Answer.DONE : Answer.FAILED, text.toString(), data);
    }

    /** Each process writes a trace of its own: {@code run.json} becomes {@code run.4711.json}. */
    private List<String> wordsFor(WeftProcess process, List<String> command) {
        if (command.size() != 2
                || !command.getFirst().equals("trace")
                || command.getLast().startsWith("--")
                || Files.isDirectory(folder.resolve(command.getLast()))) {
            return command;
        }
        return List.of("trace", command.getLast().replaceFirst("((?<=[^/])\\.[^./]+)?\\z", "." + process.id() + "$1"));
    }

    private String nobody() {
        return "no Weft process listens in " + client.directory();
    }

    private static Map<String, Object> identify(WeftProcess process) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("process", process.id());
        entry.put("pid", process.pid());
        return entry;
    }

    private static String reason(WeftProcess process, Answer answer) {
        return answer.text().replaceFirst("^" + Pattern.quote("process " + process.id() + ": "), "");
    }

    private static String shortened(String command) {
        return command.length() <= LONGEST_COMMAND_SHOWN
                ? command
                : command.substring(0, LONGEST_COMMAND_SHOWN - 3) + "...";
    }
}
