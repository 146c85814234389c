package dev.weft.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.api.Address;
import dev.weft.spi.Incident;
import dev.weft.spi.Tap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceFilesTest {
    private static final String ODD_NAME = "\"}]\n\u001b[2J\u2028é";

    @TempDir
    Path folder;

    private Bench bench;
    private Tap tap;
    private Instant before;
    private Instant after;

    @BeforeEach
    void sendOneMessage() throws InterruptedException {
        bench = new Bench(folder);
        bench.peers.set(0, new Address(ODD_NAME));
        tap = bench.attach();
        before = Instant.now().minusMillis(1);
        Bench.send(tap, 1, 0, true);
        Thread.sleep(3);
        Bench.complete(tap, 1);
        after = Instant.now().plusMillis(1);
        tap.noticed(Incident.RETRANSMISSION, 1, 3);
        tap.cancelling(-2);
    }

    @AfterEach
    void close() {
        bench.close();
    }

    @Test
    void jfrEventsHaveTheTimesOfTheOperations() throws IOException {
        List<RecordedEvent> events = RecordingFile.readAllEvents(save("a.JFR"));
        Map<String, RecordedEvent> byKind = events.stream()
                .collect(Collectors.toMap(event -> event.getString("kind"), event -> event, (one, _) -> one));

        RecordedEvent completion = byKind.get("completion");
        assertThat(completion.getEventType().getName()).isEqualTo("dev.weft.Completion");
        assertThat(completion.getEventType().getCategoryNames()).containsExactly("Weft");
        assertThat(completion.getStartTime())
                .isBetween(before, after)
                .isEqualTo(byKind.get("post").getStartTime());
        assertThat(completion.getEndTime()).isEqualTo(Instant.parse(completion.getString("time")));
        assertThat(completion.getDuration()).isGreaterThanOrEqualTo(Duration.ofMillis(3));
        assertThat(completion.getString("peer")).isEqualTo("\"}]??[2J?é");
        assertThat(byKind.get("retransmission").getLong("count")).isEqualTo(3);
        assertThat(byKind.get("cancel").getLong("context")).isEqualTo(-2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"print", "summary", "metadata"})
    void jfrToolReadsTheFile(String verb) throws Exception {
        Process jfr = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jfr").toString(),
                        verb,
                        save("a.jfr").toString())
                .redirectErrorStream(true)
                .start();

        assertThat(jfr.inputReader().readAllAsString()).contains("dev.weft.Completion", "dev.weft.Delay");
        assertThat(jfr.waitFor()).isZero();
    }

    @Test
    void chromeFileHasASliceForEachCallAndASpanForWhatLasts() throws IOException {
        JsonObject file =
                JsonParser.parseString(Files.readString(save("a.trace"))).getAsJsonObject();
        Map<String, JsonObject> events = file.getAsJsonArray("traceEvents").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .collect(Collectors.toMap(
                        event -> event.get("ph").getAsString() + " "
                                + event.get("name").getAsString(),
                        event -> event,
                        (one, _) -> one));

        assertThat(events).containsKeys("M process_name", "M thread_name", "b retransmission", "e retransmission");
        JsonObject post = events.get("X post send");
        assertThat(events.get("b send").get("ts")).isEqualTo(post.get("ts"));
        assertThat(events.get("e send").get("ts"))
                .isEqualTo(events.get("X completion send").get("ts"));
        assertThat(post.getAsJsonObject("args").get("peer").getAsString()).isEqualTo(ODD_NAME);
        Instant origin =
                Instant.parse(file.getAsJsonObject("otherData").get("origin").getAsString());
        assertThat(origin.plusNanos(
                        post.get("ts").getAsBigDecimal().movePointRight(3).longValueExact()))
                .isBetween(before, after)
                .isEqualTo(
                        Instant.parse(post.getAsJsonObject("args").get("time").getAsString()));
    }

    @Test
    void textKeepsANameOnItsLine() throws IOException {
        assertThat(Files.readString(save("a.log"))).contains(" peer=\"}]??[2J?é peerNumber=0 ");
    }

    @Test
    void pauseOfTheCollectorIsShownWhenItHappened() throws Exception {
        Thread.sleep(5);
        Instant start = Instant.now();
        System.gc();
        Instant end = Instant.now();

        assertThat(Files.readAllLines(save("a.txt")))
                .filteredOn(line -> line.contains(" jvm gc_pause nanos="))
                .anySatisfy(line -> assertThat(Instant.parse(line.substring(0, line.indexOf(' '))))
                        .isBetween(start.minusMillis(3), end));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.json", "a.txt", "a.jfr"})
    void fileReplacesAnOlderOneAndIsItsOwnersAlone(String name) throws IOException {
        Files.writeString(folder.resolve(name), "old");
        Path file = save(name);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                .contains("retransmission")
                .doesNotContain("secret", "424242");
        assertThat(bench.files()).containsExactly(file);
    }

    @Test
    void wrongPlaceIsExplainedAndNothingIsLeft() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("target"));

        assertThatThrownBy(() -> save("link")).hasMessageContaining("a folder, a link or a device");
        assertThatThrownBy(() -> save(".")).hasMessageContaining("a folder, a link or a device");
        assertThatThrownBy(() -> save("missing/a.json")).hasMessageContaining("there is no folder");
        assertThatThrownBy(() -> save("a".repeat(300))).hasMessageContaining("too long");
        assertThatThrownBy(() -> new TraceHook().save(folder.resolve("a"))).hasMessageContaining("recorded nothing");
        assertThat(bench.files()).containsExactly(link);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void folderThatTakesNoFilesIsNamedAsTheCause() {
        assertThatThrownBy(() -> save("/proc/a.json"))
                .hasMessage("cannot write /proc/a.json: its folder takes no new files");
    }

    private Path save(String name) throws IOException {
        bench.hook.save(folder.resolve(name));
        return folder.resolve(name);
    }
}
