package dev.weft.control.verbs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weft.api.EndpointInfo;
import dev.weft.api.HookTarget;
import dev.weft.api.Monitor;
import dev.weft.api.ProviderKind;
import dev.weft.api.Report;
import dev.weft.control.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The verbs {@code hook}, {@code stats} and {@code trace}. */
record Hooks(Services services, Names names) {
    private static final String TRACE = "trace";

    Answer change(Words words) {
        String action = words.next("add or remove");
        if (!action.equals("add") && !action.equals("remove")) {
            throw new Words.Misuse("'" + action + "' is neither add nor remove");
        }
        List<String> parts = List.of(words.next("the hook's name").split("@", 2));
        words.end();
        if (parts.size() > 1 && parts.getLast().isBlank()) {
            throw new Words.Misuse("a provider or an endpoint's number is missing after the @");
        }
        String where = parts.size() > 1 ? parts.getLast() : "";
        return action.equals("add") ? add(parts.getFirst(), where) : remove(parts.getFirst(), where);
    }

    Answer stats(Words words) {
        boolean reset = words.option("--reset");
        words.end();
        Monitor monitor = services.monitor();
        List<Report> reports = monitor.reports();
        if (reset) {
            monitor.reset();
        }
        Fields byHook = new Fields();
        reports.forEach(report -> byHook.with(Names.shortHook(report.hook()), dataOf(report)));
        List<String> asked = monitor.hooks();
        String text =
                reports.stream().map(each -> each.toString().stripTrailing()).collect(joining("\n\n"));
        if (reports.isEmpty()) {
            text = asked.isEmpty()
                    ? "no hook is attached; 'hook add perf' attaches one that counts"
                    : "nothing has been gathered by " + String.join(";", asked);
        }
        return Answer.done(
                text,
                new Fields().with("hooks", asked).with("reports", byHook.map()).map());
    }

    Answer trace(Words words) throws IOException {
        Path file = words.path(words.next("the file"));
        words.end();
        if (Files.isDirectory(file)) {
            throw new IllegalArgumentException(file + " is a folder");
        } else if (!Files.isDirectory(requireNonNull(file.getParent()))) {
            throw new IllegalArgumentException("there is no folder " + file.getParent());
        } else if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IllegalArgumentException(file + " is no regular file"); // a pipe would hold this thread for good
        }
        Monitor monitor = services.monitor();
        if (!isAskedFor(TRACE)
                && monitor.reports().stream()
                        .noneMatch(each -> Names.shortHook(each.hook()).equals(TRACE))) {
            throw new IllegalArgumentException("nothing has been recorded; 'hook add trace' starts that");
        }
        monitor.save(TRACE, file);
        return Answer.done("wrote " + file, Map.of("file", file.toString()));
    }

    private Answer add(String typed, String where) {
        String name = names.hook(typed);
        services.monitor().addHook(name, targetOf(where));
        boolean waiting = services.registry().installed().stream()
                .noneMatch(each -> each.name().equals(name));
        return outcome(name, waiting ? "; it attaches after 'install " + Names.shortHook(name) + "'" : "");
    }

    /** {@code FI_HOOK} may have named what nobody knows, and that must be removable too. */
    private Answer remove(String typed, String where) {
        String name = isAskedFor(Names.shortHook(typed)) ? typed : names.hook(typed);
        String rule = Names.shortHook(name) + "@" + where.strip().toLowerCase(Locale.ROOT);
        boolean asTyped = services.monitor().hooks().contains(rule);
        services.monitor().removeHook(name, asTyped ? HookTarget.parse(where) : targetOf(where));
        return outcome(name, "");
    }

    private HookTarget targetOf(String where) {
        HookTarget target = HookTarget.parse(where);
        return target instanceof HookTarget.OfProvider(String name)
                ? HookTarget.provider(names.provider(name))
                : target;
    }

    private boolean isAskedFor(String hook) {
        return services.monitor().hooks().stream().anyMatch(rule -> rule.equals(hook) || rule.startsWith(hook + "@"));
    }

    private Answer outcome(String name, String remark) {
        String hook = Names.shortHook(name);
        List<EndpointInfo> open = services.monitor().endpoints();
        List<Long> hooked = open.stream()
                .filter(each -> each.stack().stream()
                        .anyMatch(part -> part.kind() == ProviderKind.HOOK
                                && Names.shortHook(part.name()).equals(hook)))
                .map(EndpointInfo::number)
                .toList();
        return Answer.done(
                hook + " is on " + hooked.size() + " of " + open.size() + " open endpoints" + remark,
                new Fields()
                        .with("hook", hook)
                        .with("endpoints", hooked)
                        .with("hooks", services.monitor().hooks())
                        .map());
    }

    private static Map<String, @Nullable Object> dataOf(Report report) {
        Map<String, List<Object>> tables = new LinkedHashMap<>();
        report.tables()
                .forEach(table -> tables.computeIfAbsent(table.name(), _ -> new ArrayList<>())
                        .addAll(Fields.rows(table)));
        return new Fields().with("tables", tables).with("notes", report.notes()).map();
    }
}
