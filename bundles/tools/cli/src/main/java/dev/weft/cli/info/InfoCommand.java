package dev.weft.cli.info;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weft.api.ApiVersion;
import dev.weft.api.ErrorCode;
import dev.weft.api.Explanation;
import dev.weft.api.Hints;
import dev.weft.api.Registry;
import dev.weft.cli.Json;
import dev.weft.embed.Weft;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** {@code fi_info}. Like it, this exits with libfabric's error number when nothing is offered. */
@Command(
        name = "info",
        description = "Lists the offers, providers or parameters, as fi_info does.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExamples:",
            "  weft info -p tcp -c 'FI_TAGGED|FI_REMOTE_COMM' --why",
            "  weft info -l",
            "  weft info -g tcp --json"
        })
public final class InfoCommand implements Callable<Integer> {
    @Mixin
    Query query = new Query();

    @Option(
            names = {"-v", "--verbose"},
            description = "Print every attribute.")
    boolean verbose;

    @Option(
            names = {"-i", "--info"},
            paramLabel = "TEXT",
            description = "As -v, for the offers that contain this text.")
    @Nullable
    String offerText;

    @Option(names = "--why", description = "Also say why offers rank as they do, and why there are no others.")
    boolean why;

    @Option(
            names = {"-l", "--list"},
            description = "List the installed providers instead.")
    boolean providers;

    @Option(
            names = {"-e", "--env"},
            description = "List the parameters instead.")
    boolean parameters;

    @Option(
            names = {"-g", "--getenv"},
            paramLabel = "TEXT",
            description = "As -e, for the names that contain this text.")
    @Nullable
    String parameterText;

    @Option(names = "--json", description = "Print a JSON array; with --why, an object that has offers and declined.")
    boolean json;

    @Option(names = "--version", description = "Print the versions of Weft and of libfabric's API.")
    boolean version;

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() {
        if (version) {
            Fields versions = new Fields()
                    .with("weft", InfoCommand.class.getPackage().getImplementationVersion())
                    .with("libfabric api", ApiVersion.CURRENT);
            System.out.print(json ? Json.of(versions.plain()) + "\n" : versions.text(""));
            return 0;
        }
        Hints hints = hints();
        try (Weft weft = Weft.start()) {
            Registry registry = weft.registry();
            if (parameters || parameterText != null) {
                print(registry.parameters().stream()
                        .filter(each -> contains(each.variable() + " " + each.property(), parameterText))
                        .map(Entry::of)
                        .toList());
            } else if (providers) {
                print(registry.installed().stream().map(Entry::of).toList());
            } else {
                return print(registry.explain(hints));
            }
            return 0;
        }
    }

    private Hints hints() {
        try {
            return query.hints();
        } catch (TypeConversionException | IllegalArgumentException e) {
            throw new ParameterException(requireNonNull(spec).commandLine(), e.getMessage());
        }
    }

    private int print(Explanation found) {
        List<Entry> offers = found.offers().stream()
                .map(offer -> Entry.of(offer, verbose || offerText != null, why))
                .filter(entry -> contains(entry.text(), offerText))
                .toList();
        List<Entry> declined = found.refusals().stream().map(Entry::of).toList();
        if (json && why) {
            System.out.println(Json.of(new Fields()
                    .with("offers", forJson(offers))
                    .with("declined", forJson(declined))
                    .plain()));
        } else {
            print(offers);
        }
        if (found.offers().isEmpty()) {
            System.err.print("weft: no provider meets the hints\n" + text(declined));
            return ErrorCode.NO_MATCH.number();
        }
        if (why && !json) {
            System.out.print("declined:" + (declined.isEmpty() ? " none\n" : "\n" + text(declined)));
        }
        return 0;
    }

    private void print(List<Entry> entries) {
        System.out.print(
                json ? Json.of(forJson(entries).stream().map(Fields::plain).toList()) + "\n" : text(entries));
    }

    private static List<Fields> forJson(List<Entry> entries) {
        return entries.stream().map(Entry::json).toList();
    }

    private static String text(List<Entry> entries) {
        return entries.stream().map(Entry::text).collect(joining());
    }

    private static boolean contains(String text, @Nullable String part) {
        return part == null
                || text.toLowerCase(Locale.ROOT).contains(part.strip().toLowerCase(Locale.ROOT));
    }
}
