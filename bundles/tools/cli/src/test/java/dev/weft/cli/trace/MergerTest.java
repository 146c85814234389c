package dev.weft.cli.trace;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times are in milliseconds. Every endpoint is thread 1 of process 7, as in containers. */
class MergerTest {
    @TempDir
    Path folder;

    private int files;

    @Test
    void numbersLinkWhatOrderAndContentCannot() throws IOException {
        Path sender = file("a", 0, send(10, 5), send(11, 6), send(12, 7), send(13, 8));
        Path receiver = file("b", 0, receive(20, 4), receive(21, 7), receive(22, 5));

        assertThat(links(sender, receiver)).containsExactly("10 to 22", "12 to 21");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(output())))
                .isEqualTo("rw-------");
    }

    @Test
    void twoDumpsOfOneProcessGiveOneLinkEach() throws IOException {
        assertThat(links(
                        file("a", 0, send(10, 1)),
                        file("a", 0, send(10, 1), send(11, 2)),
                        file("b", 0, receive(20, 1), receive(21, 2))))
                .containsExactly("10 to 20", "11 to 21");
    }

    @Test
    void sendToAnEarlierEndpointOfThatAddressIsNotLinked() throws IOException {
        Path later = file("b", 50, receive(70, 1));

        assertThat(links(file("a", 0, send(10, 1)), later)).isEmpty();
        assertThat(links(file("a", 0, send(10, 1)), file("a", 50, send(60, 1)), file("b", 0, receive(20, 1)), later))
                .containsExactly("10 to 20", "60 to 70");
    }

    @Test
    void twoCandidatesMeanNoLink() throws IOException {
        assertThat(links(file("a", 0, send(10, 1)), file("a", 1, send(11, 1)), file("b", 0, receive(20, 1))))
                .isEmpty();
        assertThat(links(file("a", 0, send(10, 1)), file("b", 0, receive(20, 1)), file("b", 1, receive(21, 1))))
                .isEmpty();
    }

    @Test
    void nothingIsLinkedAcrossAFailedSendOrALostConnection() throws IOException {
        Path receiver = file("b", 0, receive(15, 1), receive(30, 2));
        String failure = event("failure send", 20, "'peer':'b','reason':'BAD_BUFFER: closed'");

        assertThat(links(file("a", 0, send(10, 1), send(11, 2), send(12, 3), failure), receiver))
                .containsExactly("10 to 15");
        assertThat(links(file("a", 0, send(10, 1), send(11, 2), send(20, 0)), receiver))
                .containsExactly("10 to 15");
    }

    @Test
    void onePairThatDiffersDiscreditsTheOthers() throws IOException {
        String longer = receive(21, 2).replace("'length':8", "'length':9");

        assertThat(links(file("a", 0, send(10, 1), send(11, 2)), file("b", 0, receive(20, 1), longer)))
                .isEmpty();
    }

    @Test
    void receiveBeforeItsSendIsLinkedOnlyWithinTheSkew() throws IOException {
        List<Path> inputs = List.of(file("a", 0, send(30, 1)), file("b", 0, receive(20, 1)));

        assertThat(new Merger(inputs, Duration.ofMillis(1)).writeTo(output())).contains("linked 0 ", "--skew-millis");
        assertThat(new Merger(inputs, Duration.ofMillis(10)).writeTo(output())).contains("linked 1 ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (?s).*          | ``              | it is cut short
            (?s).*          | FLR             | it is not JSON
            otherData       | other           | 'otherData' is missing
            ]}$             | ``              | it is cut short
            ]}$             | ]}{}            | it is not JSON
            "ph":           | "ph"]           | it is not JSON
            "weftTrace":1   | "weftTrace":2   | its format has the version 2
            "weftTrace"     | "weftMerge"     | it is the result of a merge
            "ts":\\d+       | "ts":"soon"     | it has a wrong value at $.traceEvents[0]
            "ts":\\d+       | "ts":1e30       | it has a wrong value at $.traceEvents[0]
            "tid":1,"ts"    | "tid":2,"ts"    | it describes no endpoint 2
            "origin":"      | "origin":"x     | it has a wrong value at $.otherData
            """)
    void badFileIsNamedWithItsFault(String pattern, String replacement, String fault) throws IOException {
        Path bad = file("a", 0, send(10, 1));
        Files.writeString(bad, Files.readString(bad).replaceFirst(pattern, replacement));

        assertThatThrownBy(() -> links(bad))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith(bad.toString())
                .hasMessageEndingWith(fault);
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void wrongNamesAreExplainedAndCostNoTrace() throws IOException {
        Path first = file("a", 0, send(10, 1));
        Merger merger = new Merger(List.of(file("b", 0, receive(20, 1))), Duration.ZERO);

        assertThatThrownBy(() -> merger.writeTo(first)).hasMessageContaining("name the file to write first");
        assertThatThrownBy(() -> merger.writeTo(folder)).hasMessageContaining("it is a folder");
        assertThatThrownBy(() -> merger.writeTo(folder.resolve("x/y"))).hasMessageContaining("is no folder");
        assertThatThrownBy(() -> links(folder.resolve("x"))).hasMessageContaining("no such file");
        assertThatThrownBy(() -> links(folder)).hasMessageContaining("not a plain file");
        assertThat(first).content().contains("post send");
    }

    private List<String> links(Path... inputs) throws IOException {
        new Merger(List.of(inputs), Duration.ofMillis(1)).writeTo(output());
        Map<Long, List<JsonObject>> flows = JsonParser.parseString(Files.readString(output()))
                .getAsJsonObject()
                .getAsJsonArray("traceEvents")
                .asList()
                .stream()
                .map(JsonElement::getAsJsonObject)
                .filter(event -> event.has("bp"))
                .collect(Collectors.groupingBy(event -> event.get("id").getAsLong()));
        assertThat(flows.values()).allSatisfy(ends -> {
            assertThat(ends).map(end -> end.get("ph").getAsString()).containsExactly("s", "f");
            assertThat(ends).map(end -> end.get("pid")).doesNotHaveDuplicates();
        });
        return flows.values().stream()
                .map(ends -> ends.stream()
                        .map(end ->
                                Long.toString(end.get("ts").getAsBigDecimal().longValue() / 1000))
                        .collect(joining(" to ")))
                .sorted()
                .toList();
    }

    private Path output() {
        return folder.resolve("merged.json");
    }

    private Path file(String address, long opened, String... events) throws IOException {
        String text =
                "{'otherData':{'weftTrace':1,'origin':'%s','pid':7,'endpoints':[{'tid':1,'address':'%s','opened':'%s'}]},'traceEvents':[%s]}"
                        .formatted(Instant.EPOCH, address, Instant.ofEpochMilli(opened), String.join(",", events));
        return Files.writeString(folder.resolve(++files + ".json"), text.replace('\'', '"'));
    }

    private static String send(long time, long number) {
        return event("post send", time, "'peer':'b','length':8,'message':" + number);
    }

    private static String receive(long time, long number) {
        return event("completion receive", time, "'peer':'a','length':8,'message':" + number);
    }

    private static String event(String name, long time, String arguments) {
        return "{'ph':'X','name':'%s','pid':7,'tid':1,'ts':%d,'args':{'id':%d,%s}}"
                .formatted(name, time * 1000, time, arguments);
    }
}
