package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code weft perf -p mpi}. */
class PerfMpiIT {
    /** Without the JIT's optimiser, warming up ends soon. */
    @ParameterizedTest
    @CsvSource({"latency, 100, heap", "stream, 8, direct", "allreduce, 65536, native"})
    void verifiedWorkloadGivesItsTime(String workload, int size, String buffers) throws Exception {
        Child.Exit exit = Command.run(
                "WEFT_JAVA_OPTS=-XX:TieredStopAtLevel=1 perf -p mpi -t %s -S %d --buffers %s -I 3 --verify --json"
                        .formatted(workload, size, buffers));

        assertThat(exit.lines())
                .singleElement()
                .asString()
                .startsWith("{\"test\":\"%s\",\"size\":%d,\"ns_per_op\":".formatted(workload, size))
                .contains("\"provider\":\"mpi\"", "\"verified\":true");
        assertThat(exit.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -p shm -t allreduce     | only it has allreduce
            -t allreduce -S 12      | multiple of 8
            -p mpi -t write         | has the workloads
            -p mpi --buffers fabric | takes none of
            """)
    void whatMpiCannotMeasureIsRefused(String options, String reason) throws Exception {
        Child.Exit exit = Command.run("perf " + options);

        assertThat(exit.lines()).singleElement().asString().contains(reason);
        assertThat(exit.status()).isEqualTo(2);
    }
}
