package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Capability;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.ParameterInfo;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual against the code. {@code -Dweft.manual.write} rewrites its generated tables. */
@Timeout(120)
class ManualIT {
    private static final Pattern EXAMPLE =
            Pattern.compile("```java\n(.*?)```\n(?:[^`]{1,60}```text\n(.*?)```)?", Pattern.DOTALL);
    private static final Pattern GENERATED = Pattern.compile("(?<=by ManualIT. -->\n).*(?=<!-- End)", Pattern.DOTALL);

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Platform.ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(Platform.ROOT.resolve("README.md"), Platform.ROOT.resolve("CHANGELOG.md")), docs)
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    static List<Arguments> examples() throws IOException {
        List<Arguments> examples = new ArrayList<>();
        for (Path page : pages()) {
            EXAMPLE.matcher(Files.readString(page))
                    .results()
                    .forEach(found -> examples.add(Arguments.of(page.getFileName(), found.group(1), found.group(2))));
        }
        return examples;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("examples")
    void exampleRunsAsShownOrIsPartOfASourceThatIsTested(Path page, String code, String output, @TempDir Path folder)
            throws Exception {
        if (!code.contains(" main(")) {
            assertThat(sources().contains(withoutSpaces(code)))
                    .as("%s quotes a source", page)
                    .isTrue();
            return;
        }
        Path source = Files.writeString(folder.resolve(code.contains("class Sum") ? "Sum.java" : "Example.java"), code);
        Child.Exit exit = Command.run("FI_OFI_LINK_LOOPBACK=yes SECRET=of-sixteen-bytes-or-more "
                + (code.contains("import mpi.") ? "run -n 4" : "java -XX:TieredStopAtLevel=1")
                + " -Dport=" + MessengerIT.freePort() + " " + source);

        assertThat(exit.lines())
                .containsExactlyInAnyOrderElementsOf(output.lines().toList());
        assertThat(exit.status()).isZero();
    }

    @Test
    void linksLeadSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (MatchResult link : Pattern.compile("]\\((?!http)([^)#]*)#?([^)]*)\\)")
                    .matcher(Files.readString(page))
                    .results()
                    .toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || !(link.group(2).isEmpty() || anchors(target).contains(link.group(2)))) {
                    broken.add(page.getFileName() + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void tableOfCallsNamesMethodsThatExist() throws Exception {
        String page = Files.readString(Platform.ROOT.resolve("docs/from-c.md"));
        for (MatchResult call : Pattern.compile("`([A-Z]\\w+)\\.([a-z]\\w+)`")
                .matcher(page)
                .results()
                .toList()) {
            assertThat(Class.forName("dev.weft.api." + call.group(1)).getMethods())
                    .extracting(Method::getName)
                    .contains(call.group(2));
        }
    }

    @Test
    void listOfParametersIsTheCodes() throws IOException {
        assertGenerated(
                "parameters",
                List.of("Variable", "Name", "Default", "Meaning", "Takes"),
                Platform.registry().parameters().stream()
                        .sorted(Comparator.comparing(
                                        (ParameterInfo each) -> each.name().contains("."))
                                .thenComparing(ParameterInfo::name))
                        .map(each -> List.of(
                                code(each.variable()),
                                code(each.name()),
                                code(each.defaultValue()),
                                each.help(),
                                each.type())));
    }

    @Test
    void featureMatrixIsTheOffers() throws IOException {
        List<Offer> offers = Stream.concat(Setup.inJava().map(Setup::hints), Stream.of(Platform.defaults("ofi_link")))
                .map(hints -> Platform.registry().offers(hints.build()).getFirst())
                .toList();
        BiFunction<String, Function<Offer, String>, List<String>> row = (name, cell) ->
                Stream.concat(Stream.of(name), offers.stream().map(cell)).toList();
        assertGenerated(
                "features",
                row.apply("", offer -> code(offer.provider())),
                Stream.of(
                                Stream.of(row.apply(
                                        "Endpoint",
                                        offer -> code(offer.endpointType().symbol()))),
                                Stream.of(Capability.values())
                                        .filter(each -> offers.stream()
                                                .anyMatch(offer ->
                                                        offer.capabilities().contains(each)))
                                        .map(each -> row.apply(
                                                code(each.name()) + " (" + code(each.symbol()) + ")",
                                                offer -> offer.capabilities().contains(each) ? "yes" : "")),
                                Stream.of(
                                                Limit.MESSAGE_SIZE,
                                                Limit.INJECT_SIZE,
                                                Limit.ATOMIC_SIZE,
                                                Limit.MOST_RECEIVE_CONTEXTS)
                                        .map(each -> row.apply(
                                                code(each.name()),
                                                offer -> amount(offer.limits().get(each)))))
                        .flatMap(Function.identity()));
    }

    private static void assertGenerated(String name, List<String> head, Stream<List<String>> rows) throws IOException {
        Path page = Platform.ROOT.resolve("docs/" + name + ".md");
        String table = Stream.concat(Stream.of(head, Collections.nCopies(head.size(), "---")), rows)
                .map(cells -> "| " + String.join(" | ", cells) + " |\n")
                .collect(Collectors.joining("", "\n", "\n"));
        String current = GENERATED.matcher(Files.readString(page)).replaceFirst(Matcher.quoteReplacement(table));
        if (System.getProperty("weft.manual.write") != null) {
            Files.writeString(page, current);
        }
        assertThat(page)
                .as("rewrite it with -Dweft.manual.write")
                .hasContent(current)
                .content()
                .contains(table);
    }

    private static String amount(long value) {
        return value == 0 ? "" : value == Long.MAX_VALUE ? "any" : String.format(Locale.ROOT, "%,d", value);
    }

    private static String code(String text) {
        return text.isEmpty() ? "" : "`" + text + "`";
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private static String sources() throws IOException {
        StringBuilder all = new StringBuilder();
        for (String folder : List.of("examples", "bundles/hooks")) {
            try (Stream<Path> files = Files.walk(Platform.ROOT.resolve(folder))) {
                for (Path file :
                        files.filter(each -> each.toString().endsWith(".java")).toList()) {
                    all.append(withoutSpaces(Files.readString(file)));
                }
            }
        }
        return all.toString();
    }

    private static String withoutSpaces(String code) {
        return code.replaceAll("\\s", "");
    }
}
