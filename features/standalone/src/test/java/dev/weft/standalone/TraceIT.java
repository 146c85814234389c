package dev.weft.standalone;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.api.AddressVector;
import dev.weft.api.HookTarget;
import dev.weft.api.Monitor;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.fixture.LossyProvider;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The trace hook in Felix, on real providers, and {@code weft trace merge} on what it writes. */
@Timeout(60)
class TraceIT {
    @TempDir
    Path folder;

    @AutoClose
    final Instance weft = new Instance();

    @AutoClose
    final Warnings warnings = new Warnings();

    private final Monitor monitor = weft.weft.monitor();

    /** The slices at the two ends of an arrow. */
    private record Link(JsonObject send, JsonObject receive) {}

    @Test
    void oneStallInALongRunIsFoundInADump() throws Exception {
        weft.set("trace.thresholdMillis", 45)
                .set("trace.events", 1024)
                .set("trace.dumps", 100)
                .set("trace.file", folder.resolve("stall.txt").toString());
        monitor.addHook("trace", HookTarget.ALL);
        try (Lab lab = new Lab(weft.registry, () -> Platform.fastest("shm"))) {
            Node sender = lab.node();
            Node receiver = lab.node();
            long peer = sender.peer(receiver);
            byte[] message = new byte[8];
            for (int i = 0; i < 300_000; i++) {
                receiver.endpoint().receive(message, 0, 8, AddressVector.ANY, i);
                if (i == 123_456) {
                    Thread.sleep(50);
                }
                sender.endpoint().inject(message, 0, 8, peer);
                lab.next(receiver);
            }
        }
        assertThat(text()).noneMatch(line -> line.contains("context=123456"));
        weft.weft.uninstall("dev.weft.trace");

        List<String> slow = new ArrayList<>();
        for (Path dump : files("stall-")) {
            slow.add(Files.readAllLines(dump).stream()
                    .filter(line -> line.contains("context=123456"))
                    .collect(joining("\n")));
        }
        assertThat(slow).anySatisfy(lines -> {
            assertThat(lines).containsSubsequence("post receive", "completion receive", "slow receive");
            assertThat(numberIn(lines, "nanos")).isGreaterThanOrEqualTo(50_000_000);
        });
        assertThat(warnings.all())
                .isNotEmpty()
                .allMatch(line -> line.matches("WARNING An operation .* took .* ms, and the trace is in .*"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void twoProcessesMergeAlthoughOneRingHasWrappedAndTheOtherBeganLate(String provider) throws Exception {
        try (Lab lab = weft.lab(provider);
                Child echo = Child.peer(
                        provider,
                        "echo",
                        "-Dweft.hook=trace",
                        "-Dweft.trace.events=256",
                        "-Dweft.trace.dumpAtClose=yes",
                        "-Dweft.trace.file=" + folder.resolve("echo.json"))) {
            Node node = lab.automaticNode();
            long peer = node.peers().insert(echo.readAddress());
            for (int round = 0; round < 400; round++) {
                if (round == 150) {
                    monitor.addHook("trace", HookTarget.ALL);
                }
                node.receive(8, 1, round);
                node.endpoint().sendTagged(new byte[8], 0, round == 399 ? 0 : 8, peer, 1, round);
                node.await().succeeded();
                node.await().succeeded();
            }
            assertThat(echo.finish().status()).isZero();
        }
        monitor.save("trace", folder.resolve("own.json"));

        List<Link> links = merge(folder.resolve("own.json"), files("echo-").getFirst());

        assertThat(links).hasSizeBetween(96, 172).allSatisfy(link -> {
            // The echo has no contexts, but posts a receive and a send each round, and its ids count those.
            boolean outbound = link.send().get("pid").getAsLong()
                    == ProcessHandle.current().pid();
            long round = argument(outbound ? link.send() : link.receive(), "context");
            assertThat(argument(outbound ? link.receive() : link.send(), "id"))
                    .isEqualTo(2 * round + (outbound ? 1 : 2));
            assertThat(link.send().get("ts").getAsDouble())
                    .isLessThan(link.receive().get("ts").getAsDouble());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp;ofi_rxm", "udp;ofi_rxd"})
    void messagesThatWaitedWhenTheHookCameDoNotShiftTheLinks(String provider) throws Exception {
        try (Lab lab = weft.lab(provider)) {
            Node sender = lab.node();
            Node receiver = lab.node();
            for (int i = 0; i < 30; i++) {
                if (i == 7) {
                    lab.next(sender, 7);
                    monitor.addHook("trace", HookTarget.ALL);
                }
                sender.send(new byte[i == 20 ? 1 << 20 : 8], receiver, 1, i);
            }
            IntStream.range(0, 30).forEach(i -> receiver.receive(1 << 20, 1, i));
            assertThat(lab.next(receiver, 30)).allSatisfy(Done::succeeded);
            lab.next(sender, 23);
        }
        monitor.save("trace", folder.resolve("own.json"));

        assertThat(merge(folder.resolve("own.json")))
                .hasSize(23)
                .allMatch(link -> argument(link.send(), "context") == argument(link.receive(), "context"));
    }

    @Test
    void retransmissionsAreShownWithTheirPeer() throws Exception {
        weft.weft.install(
                List.of(Jars.plugin(folder.resolve("lossy.jar"), LossyProvider.class, "lossy", "1.0.0", "loss=20")));
        monitor.addHook("trace", HookTarget.ALL);
        try (Lab lab = new Lab(weft.registry, () -> Platform.fastest("lossy;ofi_rxd"))) {
            Node sender = lab.node();
            Node receiver = lab.node();
            Traffic.exchange(lab, sender, receiver, 200_000);

            List<String> resent = text().stream()
                    .filter(line -> line.contains(" retransmission ")
                            && line.contains("peer=" + receiver.endpoint().address()))
                    .toList();
            assertThat(resent.stream()
                            .mapToLong(line -> numberIn(line, "count"))
                            .sum())
                    .isGreaterThan(10);
        }
    }

    @Test
    void retryLoopAgainstAFullPeerLeavesTheRingAlone() throws Exception {
        monitor.addHook("trace", HookTarget.ALL);
        try (Lab lab = new Lab(weft.registry, () -> Platform.fastest("shm"))) {
            Node sender = lab.node();
            Node full = lab.node(hints -> hints.unexpectedBytes(0));
            Traffic.exchange(lab, sender, full, 8);
            long peer = sender.peer(full);
            for (int refused = 0; refused < 100_000; full.poll()) {
                refused += sender.endpoint().inject(new byte[8], 0, 8, peer) ? 0 : 1;
            }
            List<String> lines = text();

            assertThat(lines)
                    .anyMatch(line -> line.endsWith(" attached"))
                    .anyMatch(line -> line.contains(" held_back "));
            assertThat(lines.stream()
                            .filter(line -> line.contains(" refused send "))
                            .mapToLong(line -> numberIn(line, "count"))
                            .sum())
                    .isEqualTo(100_000);
            lab.close(full);
        }
    }

    @Test
    void runningRecordingGetsEachEventOnceAndTheBundleIsFreedAfterwards() throws Exception {
        WeakReference<ClassLoader> loader = weft.loader("dev.weft.trace");
        try (Recording recording = new Recording();
                Lab lab = weft.lab("shm")) {
            recording.start();
            monitor.addHook("trace", HookTarget.ALL);
            Node node = lab.node();
            Traffic.exchange(lab, node, node, 4321);
            for (String name : List.of("saved.jfr", "saved.json", "saved.txt")) {
                monitor.save("trace", folder.resolve(name));
            }
            Instance.await(() -> Leftovers.threads("weft-trace") == 0); // it has then joined the recorder
            recording.dump(folder.resolve("early.jfr"));
            System.gc();
            Traffic.exchange(lab, node, node, 1234);
            recording.dump(folder.resolve("user.jfr"));

            List<RecordedEvent> events = RecordingFile.readAllEvents(folder.resolve("user.jfr"));
            assertThat(events)
                    .filteredOn(event -> event.getEventType().getName().equals("dev.weft.Completion"))
                    .map(event -> event.getString("operation") + " " + event.getLong("length"))
                    .containsExactlyInAnyOrder("send 4321", "receive 4321", "send 1234", "receive 1234");
            assertThat(events).anyMatch(event -> event.hasField("kind") && "gc_pause".equals(event.getString("kind")));

            weft.weft.uninstall("dev.weft.trace");
            Instance.awaitCollected(List.of(loader));
            Traffic.exchange(lab, node, node, 1);
        }
    }

    private List<String> text() throws IOException {
        monitor.save("trace", folder.resolve("saved.txt"));
        return Files.readAllLines(folder.resolve("saved.txt"));
    }

    private List<Path> files(String prefix) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .toList();
        }
    }

    private List<Link> merge(Path... inputs) throws Exception {
        Path merged = folder.resolve("merged.json");
        ProcessBuilder command = Command.of("trace merge");
        Stream.concat(Stream.of(merged), Stream.of(inputs)).map(Path::toString).forEach(command.command()::add);
        Child.Exit exit = Command.run(command);
        assertThat(exit.status()).as("%s", exit.lines()).isZero();

        List<JsonObject> events =
                JsonParser.parseString(Files.readString(merged))
                        .getAsJsonObject()
                        .getAsJsonArray("traceEvents")
                        .asList()
                        .stream()
                        .map(JsonElement::getAsJsonObject)
                        .toList();
        Function<JsonObject, String> place = event -> event.get("pid") + " " + event.get("tid") + " " + event.get("ts");
        Map<String, JsonObject> slices = index(events, "X", place);
        Map<String, JsonObject> ends =
                index(events, "f", event -> event.get("id").toString());
        return index(events, "s", event -> event.get("id").toString()).entrySet().stream()
                .map(start -> new Link(
                        slices.get(place.apply(start.getValue())), slices.get(place.apply(ends.get(start.getKey())))))
                .toList();
    }

    private static Map<String, JsonObject> index(
            List<JsonObject> events, String phase, Function<JsonObject, String> key) {
        return events.stream()
                .filter(event -> event.get("ph").getAsString().equals(phase))
                .collect(Collectors.toMap(key, event -> event, (one, _) -> one));
    }

    private static long argument(JsonObject slice, String name) {
        return slice.getAsJsonObject("args").get(name).getAsLong();
    }

    private static long numberIn(String text, String name) {
        return Long.parseLong(text.replaceAll("(?s).* " + name + "=(\\d+).*", "$1"));
    }
}
