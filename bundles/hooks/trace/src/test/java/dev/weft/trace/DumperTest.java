package dev.weft.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Tap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DumperTest {
    @TempDir
    Path folder;

    private Bench bench;

    @BeforeEach
    void open() {
        bench = new Bench(folder);
        bench.settings.put("trace.thresholdMillis", " 0.5 ms");
    }

    @AfterEach
    void close() {
        bench.close();
    }

    @Test
    void dumpsAreBoundedUntilAResetAndHoldTheSlowOperationAlthoughTheRingWentOn() throws Exception {
        bench.settings.putAll(Map.of("trace.dumps", 2, "trace.events", 64));
        Tap tap = bench.attach();
        for (int id = 1; id <= 5; id++) {
            if (id == 5) {
                assertThat(bench.summary()).containsEntry("slow", 4L).containsEntry("dumps", 2L);
                bench.hook.reset();
            }
            Bench.send(tap, id, 0, true);
            Thread.sleep(2);
            Bench.complete(tap, id);
            IntStream.range(1000, 2000).forEach(missed -> Bench.complete(tap, missed));
        }
        bench.close();

        List<String> lastLines = new ArrayList<>();
        for (Path file : bench.files()) {
            assertThat(file)
                    .hasFileName("dump-" + ProcessHandle.current().pid() + "-" + (lastLines.size() + 1) + ".txt");
            lastLines.add(Bench.linesOf(file).getLast().replaceAll(" nanos.*", ""));
        }
        assertThat(lastLines).containsExactly("ep1 slow send id=1", "ep1 slow send id=2", "ep1 slow send id=5");
    }

    @Test
    void oneStallOfManyOperationsMakesOneDump() throws Exception {
        bench.settings.put("trace.thresholdMillis", 300);
        Tap tap = bench.attach();
        IntStream.rangeClosed(1, 10).forEach(id -> Bench.send(tap, id, 0, true));
        Thread.sleep(301);
        IntStream.rangeClosed(1, 10).forEach(id -> Bench.complete(tap, id));

        assertThat(bench.summary()).containsEntry("slow", 10L).containsEntry("dumps", 1L);
    }

    @Test
    void whatIsCancelledOrTakesManyMessagesOrIsExemptIsNotSlow() throws Exception {
        Tap tap = bench.attach();
        bench.settings.put("trace.slowReceives", "no");
        Tap server = bench.attach();
        Bench.send(tap, 1, 0, true);
        tap.receiving(2, Flags.RECEIVE | Flags.MULTI_RECEIVE, Bench.PAYLOAD, 0, 9, -1, 0, 0, 0);
        tap.returned(2, Flags.RECEIVE | Flags.MULTI_RECEIVE, true);
        server.receiving(1, Flags.RECEIVE, Bench.PAYLOAD, 0, 9, -1, 0, 0, 0);
        server.returned(1, Flags.RECEIVE, true);
        Thread.sleep(2);
        tap.completed(1, Flags.SEND, 0, 0, 0, 0, 1, new FabricException(ErrorCode.CANCELLED, "closed"));
        tap.completed(2, Flags.RECEIVE, 1, 0, 0, 0, 0, null);
        server.completed(1, Flags.RECEIVE, 1, 0, 0, 0, 0, null);

        assertThat(bench.summary()).containsEntry("slow", 0L);
    }

    @Test
    void dumpThatCannotBeWrittenIsReported() {
        bench.settings.putAll(Map.of("trace.file", folder.resolve("missing/a.json"), "trace.dumpAtClose", "yes"));
        bench.attach();
        bench.close();

        assertThat(bench.hook.report().notes())
                .singleElement()
                .asString()
                .contains("the trace is lost", "there is no folder");
    }

    @ParameterizedTest
    @CsvSource({"trace.thresholdMillis, -1", "trace.thresholdMillis, NaN", "trace.events, 1", "trace.dumps, many"})
    void wrongSettingIsNamed(String name, String value) {
        bench.settings.put(name, value);

        assertThatThrownBy(bench::attach).hasMessageContainingAll(name, "must be", value);
    }
}
