package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.HookTarget;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.embed.Weft;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code FI_PERF_CNTR}. Page faults take the same path as the CPU's events, and even a virtual machine counts them. */
@Timeout(60)
class PerfCountersIT {
    @ParameterizedTest
    @ValueSource(strings = {"cpu_instr", "CPU_CYCLES"})
    void cpuEventIsCountedOrTheReportSaysWhyNot(String event) throws Exception {
        try (Instance weft = new Instance();
                Lab lab = weft.lab("shm")) {
            Reported perf = metering(weft, event);
            exchange(lab, lab.node());

            String name = event.toLowerCase(Locale.ROOT);
            if (perf.rows("calls").isEmpty()) {
                assertThat(perf.report().notes()).singleElement().asString().contains(" of " + name);
            } else {
                assertThat(perf.rows("calls"))
                        .allMatch(row -> row.get("counter").equals(name) && (Long) row.get("max") > 0);
            }
            assertThat(perf.sum("total", "count")).isEqualTo(200);
        }
    }

    @Test
    void withoutTheFragmentOnlyTheCounterIsMissing() {
        try (Weft weft = Weft.start(Platform.bundles(name -> !name.contains("-native-")));
                Lab lab = new Lab(weft.registry(), () -> Platform.defaults("tcp"))) {
            System.setProperty("weft.perf.cntr", "page_faults");
            weft.monitor().addHook("perf", HookTarget.ALL);
            exchange(lab, lab.node());

            Reported perf = new Reported(weft.monitor(), "perf");
            assertThat(perf.report().notes())
                    .containsExactly(
                            "There are no counts of page_faults: the perf hook has no native fragment for this platform.");
            assertThat(perf.sum("total", "count")).isEqualTo(200);
        } finally {
            System.clearProperty("weft.perf.cntr");
        }
    }

    @Test
    void faultOfEachCallIsCountedOnAnyThreadAndUninstallingLeavesNothing(@TempDir Path folder) throws Exception {
        try (Instance weft = new Instance();
                Lab lab = new Lab(weft.registry, () -> Platform.fastest("shm"));
                FileChannel file = FileChannel.open(
                        folder.resolve("pages"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
            Reported perf = metering(weft, "page_faults");
            Node node = lab.node();
            List<String> refusal = perf.report().notes();
            assumeTrue(refusal.isEmpty(), refusal::toString);

            Runnable faults = () -> sendFromUntouchedPages(lab, node, file);
            faults.run();
            assertThat(perf.lines("calls", node, "operation", "counter", "p50"))
                    .containsExactly("send page_faults 1", "receive page_faults 0");
            assertThat(perf.sum("calls", "samples")).isPositive().isEqualTo(400 - perf.sum("total", "samples"));
            perf.monitor().reset();
            CompletableFuture.runAsync(faults, work -> new Thread(work).start()).join();
            assertThat(perf.lines("calls", node, "operation", "p50")).contains("send 1");

            assertThat(Leftovers.now().counts())
                    .containsEntry("descriptor anon_inode:[perf_event]", 1L)
                    .containsKey("thread weft-perf");
            WeakReference<ClassLoader> loader = weft.loader("dev.weft.perf");
            weft.weft.uninstall("dev.weft.perf");
            Instance.awaitCollected(List.of(loader));
            assertThat(Leftovers.now().counts()).doesNotContainKey("descriptor anon_inode:[perf_event]");
            Instance.await(() -> Leftovers.threads("weft-perf") == 0);
            exchange(lab, node);
        }
    }

    private static void sendFromUntouchedPages(Lab lab, Node node, FileChannel file) {
        for (int message = 0; message < 200; message++) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment page = file.map(FileChannel.MapMode.READ_WRITE, 0, 8, arena);
                node.receive(8, 1, 1);
                assertThat(node.endpoint().sendTagged(page, 0, 8, node.peer(node), 1, 2))
                        .isTrue();
                lab.next(node, 2);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static Reported metering(Instance weft, String event) throws Exception {
        weft.set("perf.cntr", event).set("perf.sampleOneIn", 1);
        weft.weft.monitor().addHook("perf", HookTarget.ALL);
        return new Reported(weft.weft.monitor(), "perf");
    }

    private static void exchange(Lab lab, Node node) {
        for (int message = 0; message < 100; message++) {
            Traffic.exchange(lab, node, node, 8);
        }
    }
}
