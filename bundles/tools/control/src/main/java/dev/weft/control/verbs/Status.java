package dev.weft.control.verbs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.weft.api.EndpointInfo;
import dev.weft.api.Hints;
import dev.weft.api.ProviderInfo;
import dev.weft.api.ProviderKind;
import dev.weft.api.Table;
import dev.weft.control.Answer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is open and what is installed, at one moment. */
public final class Status {
    private final List<EndpointInfo> endpoints;
    private final List<ProviderInfo> installed;
    private final List<String> hooks;

    public Status(Services services) {
        endpoints = services.monitor().endpoints();
        installed = services.registry().installed();
        hooks = services.monitor().hooks();
    }

    static Answer run(Services services, Words words) {
        boolean why = words.option("--why");
        words.end();
        Status status = new Status(services);
        if (!why) {
            return Answer.done(status.text(), status.data().map());
        }
        Table declined = new Table(
                "declined",
                List.of("provider", "reason"),
                services.registry().explain(Hints.builder().endpointType(null).build()).refusals().stream()
                        .map(each -> List.<Object>of(each.provider(), each.reason()))
                        .toList());
        return Answer.done(
                status.text() + "\n" + (declined.rows().isEmpty() ? "no provider declines" : "declined:\n" + declined),
                status.data().with("declined", Fields.rows(declined)).map());
    }

    public List<String> hooks() {
        return hooks;
    }

    /** A stack reads from the program down to the wire. */
    public Table endpoints() {
        return new Table(
                "endpoints",
                List.of("endpoint", "type", "address", "stack"),
                endpoints.stream()
                        .map(each -> List.<Object>of(
                                each.number(),
                                each.role() == EndpointInfo.Role.ENDPOINT
                                        ? Fields.word(each.offer().endpointType())
                                        : Fields.word(each.role()),
                                each.address().toString(),
                                each.stack().stream().map(Status::label).collect(joining(" > "))))
                        .toList());
    }

    public Table providers() {
        return new Table(
                "providers",
                List.of("name", "version", "kind", "endpoints", "state"),
                versions().stream()
                        .map(each -> List.<Object>of(
                                each.name(),
                                each.version(),
                                Fields.word(each.kind()),
                                endpointsOn(each),
                                requireNonNullElse(each.hiddenBecause(), "available")))
                        .toList());
    }

    private String text() {
        String faults = endpoints.stream()
                .flatMap(each -> each.faults().stream()
                        .map(fault ->
                                "detached from endpoint " + each.number() + ": " + fault.replaceAll("\\R", " ") + "\n"))
                .collect(joining());
        return "process " + ProcessHandle.current().pid() + ": " + command() + "\n"
                + "hooks: " + (hooks.isEmpty() ? "none" : String.join(";", hooks)) + "\n\n"
                + (endpoints.isEmpty() ? "no endpoint is open\n" : endpoints() + faults) + "\n"
                + providers();
    }

    private Fields data() {
        return new Fields()
                .with("pid", ProcessHandle.current().pid())
                .with("command", command())
                .with("hooks", hooks)
                .with("endpoints", endpoints.stream().map(Status::dataOf).toList())
                .with(
                        "providers",
                        versions().stream()
                                .map(each -> dataOf(each)
                                        .with("endpoints", endpointsOn(each))
                                        .with("installed", installed.contains(each))
                                        .with("hidden_because", each.hiddenBecause())
                                        .map())
                                .toList());
    }

    /** Endpoints outlive the version that they were opened on. */
    private List<ProviderInfo> versions() {
        Stream<ProviderInfo> gone = endpoints.stream()
                .flatMap(each -> each.stack().stream())
                .filter(part -> installed.stream().noneMatch(each -> isSame(each, part)))
                .map(part -> new ProviderInfo(part.name(), part.version(), part.kind(), "no longer installed"))
                .distinct();
        return Stream.concat(installed.stream(), gone).toList();
    }

    /** Of twins with one name and version, the first is the one that counts. */
    private long endpointsOn(ProviderInfo version) {
        boolean twin =
                installed.stream().takeWhile(each -> !each.equals(version)).anyMatch(each -> isSame(each, version));
        return endpoints.stream()
                .filter(each -> !twin && each.stack().stream().anyMatch(part -> isSame(part, version)))
                .count();
    }

    private static Map<String, @Nullable Object> dataOf(EndpointInfo endpoint) {
        return new Fields()
                .with("number", endpoint.number())
                .with("role", Fields.word(endpoint.role()))
                .with("type", Fields.word(endpoint.offer().endpointType()))
                .with("address", endpoint.address().toString())
                .with("provider", endpoint.offer().provider())
                .with(
                        "stack",
                        endpoint.stack().stream()
                                .map(part -> dataOf(part).map())
                                .toList())
                .with("faults", endpoint.faults())
                .map();
    }

    private static Fields dataOf(ProviderInfo part) {
        return new Fields()
                .with("name", part.name())
                .with("version", part.version())
                .with("kind", Fields.word(part.kind()));
    }

    private static String label(ProviderInfo part) {
        return part.kind() == ProviderKind.HOOK ? part.name() : part.name() + " " + part.version();
    }

    private static boolean isSame(ProviderInfo one, ProviderInfo other) {
        return one.name().equals(other.name()) && one.version().equals(other.version());
    }

    private static String command() {
        return System.getProperty("sun.java.command", "java")
                .replaceFirst("^dev\\.weft\\.cli\\.Main\\b", "weft")
                .replaceAll("\\R", " ");
    }
}
