package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Capability;
import dev.weft.api.CompletionHandler;
import dev.weft.api.Counted;
import dev.weft.api.Counter;
import dev.weft.api.Endpoint;
import dev.weft.api.Flags;
import dev.weft.api.HookTarget;
import dev.weft.api.Monitor;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class PerfHookIT {
    private final Instance weft = new Instance();
    private final Monitor monitor = weft.weft.monitor();
    private final Reported perf = new Reported(monitor, "perf");
    private final Lab lab = new Lab(weft.registry, () -> Platform.fastest("shm"));

    @AfterEach
    void close() {
        lab.close();
        weft.close();
    }

    @Test
    void millionMessagesAreCountedExactlyWhileAnotherThreadReadsAndNoneAllocates() {
        monitor.addHook("perf", HookTarget.ALL);
        Node sender = lab.node();
        Node a = lab.node();
        Node b = lab.node();
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<List<Long>> readings = CompletableFuture.supplyAsync(() -> {
            List<Long> sums = new ArrayList<>();
            for (; !over.get(); LockSupport.parkNanos(5_000_000)) {
                sums.add(perf.sum("sizes", "count"));
            }
            return sums;
        });
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated;
        try {
            stream(sender, a, 8, 300_000);
            stream(sender, b, 8, 100_000);
            stream(sender, a, 600, 100_000);
            long before = threads.getCurrentThreadAllocatedBytes();
            stream(sender, a, 8, 500_000);
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        } finally {
            over.set(true);
        }

        assertThat(allocated)
                .as("bytes for 500,000 messages, with the growth of histograms")
                .isLessThan(500_000);
        assertThat(readings.join()).isSorted().anyMatch(sum -> sum > 0 && sum < 2_000_000);
        assertThat(perf.lines("sizes", sender, "operation", "peer", "size", "count", "bytes"))
                .containsExactly(
                        "send " + name(a) + " 0_64 800000 6400000",
                        "send " + name(a) + " 512_1K 100000 60000000",
                        "send " + name(b) + " 0_64 100000 800000");
        assertThat(totals(a)).containsExactly("receive " + name(sender) + " 900000 66400000 0");
        assertThat(totals(b)).containsExactly("receive " + name(sender) + " 100000 800000 0");
        assertThat(perf.sum("total", "samples")).isBetween(14_800L, 16_500L);
    }

    @Test
    void everyKindIsCountedAndFailuresApart() {
        monitor.addHook("perf", HookTarget.ALL);
        Node node = lab.node(hints -> hints.capabilities(Capability.TAGGED, Capability.RMA, Capability.ATOMIC));
        Node target = lab.node(hints -> hints.capabilities(Capability.RMA, Capability.ATOMIC, Capability.RMA_EVENT));
        Endpoint endpoint = node.endpoint();
        long peer = node.peer(target);
        MemorySegment local = Arena.ofAuto().allocate(128, 8);
        long key = target.domain()
                .register(Arena.ofAuto().allocate(128, 8), RegionOptions.READ_WRITE)
                .key();

        endpoint.write(local, 0, 100, peer, 0, key, 5, Flags.DATA, 1);
        endpoint.read(local, 100, 20, peer, 0, key, 2);
        endpoint.fetchAtomic(AtomicOperation.SUM, AtomicType.INT64, 1, local, 0, local, 120, peer, 0, key, 0, 3);
        endpoint.read(local, 0, 20, peer, 120, key, 4);
        endpoint.receive(local, 0, 0, AddressVector.ANY, 9, 0, Flags.TAGGED | Flags.PEEK, 5);
        node.receive(1, 9, 6);
        endpoint.cancel(6);
        lab.next(node, 6);
        lab.next(target);

        assertThat(totals(node))
                .containsExactly(
                        "receive (unknown) 0 0 1",
                        "peek (unknown) 0 0 1",
                        "read " + name(target) + " 1 20 1",
                        "write " + name(target) + " 1 100 0",
                        "atomic " + name(target) + " 1 8 0");
        assertThat(totals(target)).containsExactly("remote_write (unknown) 1 100 0");

        Counter reads = target.domain().openCounter();
        target.reopen(options -> options.count(reads, Counted.REMOTE_READS));
        endpoint.read(local, 0, 20, node.peer(target), 0, key, 7);
        lab.next(node).succeeded();
        assertThat(totals(target)).containsExactly("remote_read (unknown) 1 20 0");
    }

    @Test
    void latencyRunsFromThePostAndOneThatWasMissedIsOnlyCounted() throws Exception {
        weft.set("perf.sampleOneIn", 1);
        Node node = lab.node();
        node.receive(1, 1, 1);
        monitor.addHook("perf", HookTarget.ALL);
        long start = System.nanoTime();
        node.receive(1, 1, 2);
        Thread.sleep(30);
        node.send(new byte[1], node, 1, 3);
        node.send(new byte[1], node, 1, 4);
        lab.next(node, 4);
        long most = (System.nanoTime() - start) * 101 / 100;

        assertThat(perf.lines("total", node, "operation", "count", "samples"))
                .containsExactly("send 2 2", "receive 2 1");
        assertThat((Long) perf.rows("total").getLast().get("p50_ns")).isBetween(30_000_000L, most);
        assertThat(perf.lines("latency", node, "operation", "under_1ms", "under_10ms"))
                .contains("receive 0 0");
    }

    @Test
    void intervalsFollowTheTrafficAndAResetForgetsAll() throws Exception {
        weft.set("perf.intervalMillis", 20);
        monitor.addHook("perf", HookTarget.ALL);
        Node node = lab.node();
        long messages = 0;
        List<Map<String, Object>> rows = List.of();
        for (; rows.isEmpty(); messages++) {
            Traffic.exchange(lab, node, node, 100);
            rows = perf.rows("interval");
        }
        Map<String, Object> row = rows.getFirst();
        assertThat(row).containsEntry("bytes", 100 * (Long) row.get("count"));
        assertThat((Long) row.get("count") / (Double) row.get("per_second"))
                .as("seconds")
                .isBetween(0.019, 60.0);

        Instance.await(() -> perf.rows("interval").isEmpty());
        assertThat(perf.sum("total", "count")).isEqualTo(2 * messages);
        monitor.reset();
        assertThat(perf.report().isEmpty()).isTrue();
        Traffic.exchange(lab, node, node, 7);
        assertThat(perf.lines("total", node, "count", "bytes")).containsExactly("1 7", "1 7");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void numberThatGoesToAnotherPeerMergesNothing(boolean hookIsOffMeanwhile) {
        monitor.addHook("perf", HookTarget.ALL);
        Node node = lab.node();
        Node first = lab.node();
        Node second = lab.node();
        Traffic.exchange(lab, node, first, 1);
        if (hookIsOffMeanwhile) {
            monitor.removeHook("perf", HookTarget.ALL);
        }
        node.peers().remove(0);
        assertThat(node.peer(second)).isZero();
        monitor.addHook("perf", HookTarget.ALL);
        Traffic.exchange(lab, node, second, 20);
        Traffic.exchange(lab, node, first, 300);

        assertThat(totals(node))
                .containsExactly("send " + name(first) + " 2 301 0", "send " + name(second) + " 1 20 0");
    }

    @Test
    void closedEndpointsTakeBoundedRoomAndNoneIsLost() {
        monitor.addHook("perf", HookTarget.ALL);
        Node node = lab.node();
        for (int closed = 0; closed < 40; closed++) {
            Traffic.exchange(lab, node, node, 10);
            node.reopen(options -> options);
        }

        assertThat(perf.rows("total")).hasSize(2 * 33);
        assertThat(perf.rows("total").getFirst())
                .containsAllEntriesOf(Map.of("endpoint", 0L, "peer", "(others)", "count", 8L, "bytes", 80L));
        assertThat(perf.sum("total", "bytes")).isEqualTo(800);
        monitor.reset();
        assertThat(perf.report().isEmpty()).isTrue();
    }

    @Test
    void badSettingIsNamedAndTheTrafficGoesOn() throws Exception {
        try (Warnings _ = new Warnings()) {
            weft.set("perf.cntr", "cycles");
            monitor.addHook("perf", HookTarget.ALL);
            Node node = lab.node();
            Traffic.exchange(lab, node, node, 1);

            assertThat(monitor.endpoints().getFirst().faults())
                    .singleElement()
                    .asString()
                    .contains("perf.cntr in Config Admin must be cpu_cycles, cpu_instr or page_faults, not 'cycles'");
        }
    }

    private List<String> totals(Node node) {
        return perf.lines("total", node, "operation", "peer", "count", "bytes", "errors");
    }

    private static String name(Node node) {
        return node.endpoint().address().text();
    }

    private static void stream(Node from, Node to, int size, int messages) {
        byte[] buffer = new byte[size];
        long peer = from.peer(to);
        long source = to.peer(from);
        CompletionHandler ignore = _ -> {};
        for (int posted = 0, sent = 0, ended = 0; ended < 2 * messages; ) {
            while (posted < messages
                    && posted < ended / 2 + 50
                    && to.endpoint().receiveTagged(buffer, 0, size, source, 1, 0, 0)) {
                posted++;
            }
            while (sent < posted && from.endpoint().sendTagged(buffer, 0, size, peer, 1, 0)) {
                sent++;
            }
            ended += from.queue().poll(ignore) + to.queue().poll(ignore);
        }
    }
}
