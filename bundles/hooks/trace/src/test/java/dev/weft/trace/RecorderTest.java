package dev.weft.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Incident;
import dev.weft.spi.Tap;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecorderTest {
    private Bench bench;

    @BeforeEach
    void open(@TempDir Path folder) {
        bench = new Bench(folder);
    }

    @AfterEach
    void close() {
        bench.close();
    }

    @Test
    void everyCallIsShownWithItsArgumentsAndNeitherPayloadNorData() throws IOException {
        Tap tap = bench.attach();
        Bench.send(tap, 1, 0, true);
        Bench.complete(tap, 1);
        Bench.complete(tap, 77);
        bench.peers.set(0, new Address("successor"));
        tap.receiving(2, Flags.RECEIVE | Flags.TAGGED, Bench.PAYLOAD, 0, 9, AddressVector.ANY, 1, 0xf0, -5);
        tap.returned(2, Flags.RECEIVE, true);
        tap.cancelling(-5);
        tap.completed(2, Flags.RECEIVE, 0, -1, 1, 0, -5, new FabricException(ErrorCode.CANCELLED, "gone"));
        tap.accessing(3, Flags.WRITE | Flags.FENCE, Bench.PAYLOAD, 0, 4, 0, 4096, 0, 3);
        tap.completed(3, Flags.WRITE, 4, 0, 0, 0, 3, null);
        tap.returned(3, Flags.WRITE, true);
        tap.updating(4, Flags.READ, Bench.PAYLOAD, 0, 8, 1, 16, AtomicOperation.SUM, AtomicType.INT64, 4);
        tap.returned(4, Flags.READ, true);
        tap.closing(new FabricException(ErrorCode.CANCELLED, "closed"));
        tap.detached();

        assertThat(bench.lines())
                .containsExactly(
                        "ep1 attached",
                        "ep1 post send id=1 peer=peer0 peerNumber=0 length=10 tag=0xbeef context=1 flags=TAGGED",
                        "ep1 completion send id=1 nanos peer=peer0 peerNumber=0 length=10 tag=0xbeef context=1 flags=TAGGED",
                        "ep1 completion send id=77 peer=peer0 peerNumber=0 length=10 tag=0xbeef context=77 flags=TAGGED",
                        "ep1 post receive id=2 length=9 tag=0x1 ignore=0xf0 context=-5 flags=TAGGED",
                        "ep1 cancel context=-5",
                        "ep1 failure receive id=2 nanos length=0 context=-5 reason=CANCELLED: gone",
                        "ep1 post write id=3 peer=successor peerNumber=0 length=4 remoteAddress=0x1000 context=3 flags=FENCE",
                        "ep1 completion write id=3 nanos peer=successor peerNumber=0 length=4 context=3",
                        "ep1 post fetch_atomic id=4 peer=peer1 peerNumber=1 length=8 remoteAddress=0x10 atomic=SUM,INT64 context=4",
                        "ep1 closing reason=CANCELLED: closed",
                        "ep1 detached");
    }

    @Test
    void whatHappensDuringACallLeavesItsPostIntact() throws IOException {
        Tap tap = bench.attach();
        for (int id = 1; id <= 2; id++) {
            tap.sending(id, Flags.SEND, Bench.PAYLOAD, 0, 8, 5, 0, 0, id);
            IntStream.range(100, 200).forEach(earlier -> Bench.complete(tap, earlier));
            if (id == 1) {
                tap.completed(id, Flags.SEND, 8, 5, 0, 0, id, null);
            }
            tap.returned(id, Flags.SEND, id == 1);
        }

        assertThat(bench.lines())
                .hasSize(204)
                .filteredOn(line -> line.contains("peer5"))
                .containsExactly(
                        "ep1 post send id=1 peer=peer5 peerNumber=5 length=8 context=1",
                        "ep1 completion send id=1 peer=peer5 peerNumber=5 length=8 context=1",
                        "ep1 refused send nanos count=1 peer=peer5 peerNumber=5 length=8");
    }

    @Test
    void retryLoopTakesOneEventForEachKindOfDelay() throws IOException {
        Tap tap = bench.attach();
        FabricException nothing = new FabricException(ErrorCode.NO_MESSAGE, "no message matches");
        for (int id = 1; id <= 100_000; id++) {
            Bench.send(tap, id, id % 2, false);
            tap.noticed(Incident.QUEUE_FULL, AddressVector.UNKNOWN, 1);
            tap.noticed(Incident.HELD_BACK, 3, 5000);
            tap.noticed(Incident.RETRANSMISSION, 3, 2);
            tap.receiving(-id, Flags.RECEIVE | Flags.PEEK, Bench.PAYLOAD, 0, 0, -1, 0, 0, 0);
            tap.completed(-id, Flags.RECEIVE | Flags.PEEK, 0, -1, 0, 0, 0, nothing);
            tap.returned(-id, Flags.RECEIVE | Flags.PEEK, true);
        }

        assertThat(bench.lines())
                .containsExactly(
                        "ep1 attached",
                        "ep1 refused send nanos count=50000 peer=peer1 peerNumber=1 length=10 tag=0xbeef flags=TAGGED",
                        "ep1 queue_full nanos count=100000",
                        "ep1 held_back nanos count=100000 peer=peer3 peerNumber=3 length=5000",
                        "ep1 retransmission nanos count=200000 peer=peer3 peerNumber=3",
                        "ep1 empty_peek receive nanos count=100000 length=0 flags=PEEK",
                        "ep1 refused send nanos count=50000 peer=peer0 peerNumber=0 length=10 tag=0xbeef flags=TAGGED");
    }

    @Test
    void retryLoopOverAThousandPeersIsCountedInFewEvents() throws IOException {
        Tap tap = bench.attach();
        for (int id = 1; id <= 50_000; id++) {
            Bench.send(tap, id, id % 1000, false);
        }

        List<String> refusals = bench.lines().stream().skip(1).toList();
        assertThat(refusals).hasSize(16);
        assertThat(refusals.stream()
                        .mapToLong(line -> Long.parseLong(line.replaceAll(".*count=(\\d+).*", "$1")))
                        .sum())
                .isEqualTo(50_000);
    }

    @Test
    void ringKeepsTheLatestEventsOfAllEndpointsTogetherClosedOnesToo() throws IOException {
        bench.settings.put("trace.events", 1024);
        for (int endpoint = 0; endpoint < 500; endpoint++) {
            Tap tap = bench.attach();
            IntStream.rangeClosed(1, 126).forEach(id -> Bench.complete(tap, id));
            tap.detached();
        }

        assertThat(bench.lines()).hasSize(1024).startsWith("ep493 attached").endsWith("ep500 detached");
        assertThat(bench.summary())
                .containsEntry("endpoints", 0L)
                .containsEntry("events", 1024L)
                .containsEntry("overwritten", 500L * 128 - 1024);
    }

    @Test
    void savingBesideBusyEndpointsGivesEachAnUnbrokenRun() throws Exception {
        bench.settings.put("trace.events", 512);
        AtomicBoolean done = new AtomicBoolean();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Tap tap : List.of(bench.attach(), bench.attach())) {
                Bench.complete(tap, 1);
                threads.execute(() -> {
                    for (int id = 2; !done.get(); id++) {
                        Bench.complete(tap, id);
                    }
                });
            }
            try {
                for (int save = 0; save < 10; save++) {
                    List<String> lines = bench.lines();
                    assertThat(lines).anyMatch(line -> line.contains("completion"));
                    assertUnbroken(lines, "ep1 completion");
                    assertUnbroken(lines, "ep2 completion");
                }
            } finally {
                done.set(true);
            }
        }
    }

    @Test
    void resetForgetsEventsAndCounts() throws IOException {
        assertThat(bench.hook.report().isEmpty()).isTrue();
        Tap tap = bench.attach();
        IntStream.rangeClosed(1, 100).forEach(id -> Bench.complete(tap, id));
        tap.noticed(Incident.QUEUE_FULL, -1, 1);
        bench.hook.reset();
        tap.noticed(Incident.QUEUE_FULL, -1, 1);

        assertThat(bench.lines()).containsExactly("ep1 queue_full nanos count=1");
    }

    @Test
    void messagesAllocateNothingOnceTheRingIsFull() {
        bench.settings.put("trace.events", 1024);
        Tap tap = bench.attach();
        com.sun.management.ThreadMXBean threads =
                ManagementFactory.getPlatformMXBean(com.sun.management.ThreadMXBean.class);
        long before = 0;
        for (int id = 1; id <= 200_000; id++) {
            before = id == 2000 ? threads.getCurrentThreadAllocatedBytes() : before;
            Bench.send(tap, id, 0, false);
            Bench.send(tap, id, 0, true);
            Bench.complete(tap, id - 100);
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4096);
    }

    /** An endpoint has none if it paused just after it took a new page. */
    private static void assertUnbroken(List<String> lines, String start) {
        List<Long> ids = lines.stream()
                .filter(line -> line.startsWith(start))
                .map(line -> Long.parseLong(line.replaceAll(".* id=(\\d+) .* context=\\1 .*", "$1")))
                .toList();
        for (int i = 1; i < ids.size(); i++) {
            assertThat(ids.get(i)).isEqualTo(ids.get(i - 1) + 1);
        }
    }
}
