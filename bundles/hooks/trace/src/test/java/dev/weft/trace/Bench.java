package dev.weft.trace;

import dev.weft.api.Address;
import dev.weft.api.Attributes;
import dev.weft.api.EndpointType;
import dev.weft.api.Flags;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.spi.Settings;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A hook, and endpoints that a test plays by calling their taps. */
final class Bench implements AutoCloseable {
    static final byte[] PAYLOAD = "top secret".getBytes(StandardCharsets.UTF_8);

    final TraceHook hook = new TraceHook();
    final Map<String, Object> settings = new HashMap<>();
    final List<Address> peers = new ArrayList<>(
            IntStream.range(0, 1000).mapToObj(i -> new Address("peer" + i)).toList());

    private final Path folder;
    private long endpoints;

    Bench(Path folder) {
        this.folder = folder;
        settings.put("trace.file", folder.resolve("dump.txt"));
    }

    static void send(Tap tap, int id, long peer, boolean accepted) {
        tap.sending(id, Flags.SEND | Flags.TAGGED, PAYLOAD, 0, PAYLOAD.length, peer, 0xbeef, 424242, id);
        tap.returned(id, Flags.SEND | Flags.TAGGED, accepted);
    }

    static void complete(Tap tap, int id) {
        tap.completed(id, Flags.SEND | Flags.TAGGED, PAYLOAD.length, 0, 0xbeef, 424242, id, null);
    }

    Tap attach() {
        return hook.attach(new Place(++endpoints));
    }

    /** The endpoints' events as text, without times and durations. */
    List<String> lines() throws IOException {
        hook.save(folder.resolve("saved.txt"));
        return linesOf(folder.resolve("saved.txt"));
    }

    static List<String> linesOf(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> !line.startsWith("#") && !line.contains(" jvm "))
                .map(line -> line.substring(line.indexOf(' ') + 1).replaceAll(" nanos=\\d+", " nanos"))
                .toList();
    }

    Map<String, Object> summary() {
        return hook.report().tables().getFirst().records().getFirst();
    }

    List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    @Override
    public void close() {
        hook.stop();
    }

    private final class Place implements Site {
        private final long number;

        Place(long number) {
            this.number = number;
        }

        @Override
        public long number() {
            return number;
        }

        @Override
        public long domain() {
            return 1;
        }

        @Override
        public Address address() {
            return new Address("here" + number);
        }

        @Override
        public Offer offer() {
            return Offer.of(
                    "test",
                    "test",
                    Attributes.builder()
                            .endpointType(EndpointType.RELIABLE_DATAGRAM)
                            .threading(Threading.SAFE)
                            .progress(Progress.MANUAL)
                            .build());
        }

        @Override
        public Settings settings() {
            return new Settings(settings, _ -> null, Map.of());
        }

        @Override
        public Address addressOf(long peer) {
            return peers.get((int) peer);
        }

        @Override
        public void visit(Runnable action) {
            throw new AssertionError("a trace must be saved even if the gate is stuck");
        }
    }
}
