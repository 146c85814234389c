package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code ./weft}, as a user runs it. */
@Timeout(120)
class CommandIT {
    @ParameterizedTest
    @CsvSource({
        "shm, latency, 100, heap, domain, manual",
        "shm, stream, 1m, fabric, safe, automatic",
        "shm, match, 0, direct, domain, manual",
        "shm, write, 100001, heap, safe, automatic",
        "shm, write, 13, fabric, domain, manual",
        "shm, atomic, 8, fabric, safe, automatic",
        "shm, atomic, 8, direct, domain, manual",
        "tcp, stream, 300001, native, domain, manual",
        "tcp, match, 13, heap, safe, automatic"
    })
    void verifiedRunPrintsOneJsonLine(
            String provider, String test, String size, String buffers, String threading, String progress)
            throws Exception {
        Child.Exit exit =
                Command.run("perf -p %s -t %s -S %s --buffers %s --threading %s --progress %s -I 3 --verify --json"
                        .formatted(provider, test, size, buffers, threading, progress));

        assertThat(exit.status()).isZero();
        assertThat(exit.lines().getLast())
                .matches("\\{\"test\":\"" + test + "\",\"size\":\\d+,\"ns_per_op\":\\d+\\.\\d,.*\"verified\":true.*}");
        assertThat(exit.lines().getLast().contains("p999_ns")).isEqualTo(test.equals("latency"));
    }

    @Test
    void steadyTrafficAllocatesNothing() throws Exception {
        Child.Exit exit = Command.run("perf -t stream -S 8,64k --buffers direct --duration 0.3 --json");

        assertThat(exit.lines())
                .filteredOn(line -> line.startsWith("{"))
                .hasSize(4)
                .allMatch(line -> line.contains("\"allocated_bytes_per_op\":0."));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            perf --frobnicate                | --frobnicate
            perf -t sideways                 | sideways
            perf -S -4                       | -4
            perf -S 12q                      | 12q
            perf -S 3g --buffers heap        | holds at most
            perf -I 0                        | at least 1
            perf --duration soon             | soon
            perf -p smh                      | did you mean 'shm'?
            perf --connect 127.0.0.1:99999   | 99999
            perf --connect 127.0.0.1:1       | cannot connect to 127.0.0.1:1
            perf -S ,                        | names no size
            perf --listen 0 -S 8             | takes no other option
            dance                            | dance
            info -c FI_TAGED                 | did you mean 'FI_TAGGED'?
            info -t stream                   | is none of FI_EP_RDM
            info -n fi_shm://1 -P 7          | takes no service
            FI_PROVIDER_PIN=shm info         | FI_PROVIDER_PIN must be pairs
            strerror x                       | is no error number
            """)
    void badInputGetsOneLine(String arguments, String cause) throws Exception {
        Child.Exit exit = Command.run(arguments);

        assertThat(exit.status()).isNotZero();
        assertThat(exit.lines()).singleElement().asString().startsWith("weft: ").contains(cause);
    }

    @Test
    void clientMeasuresAgainstAServer() throws Exception {
        try (Child server = new Child(Command.of("perf --listen 0"))) {
            String address = server.readLine().replace("listening on ", "");
            Child.Exit client = Command.run("perf --connect " + address + " -p tcp -t latency -I 100");

            assertThat(address).startsWith("127.0.0.1:");
            assertThat(client.lines().getLast()).matches("tcp +latency +8 B .*");
            assertThat(List.of(client.status(), server.finish().status())).containsOnly(0);
        }
    }

    @Test
    void deathOfTheOtherSideIsAFailure() throws Exception {
        try (Child server = new Child(Command.of("perf --listen 0"));
                Child client = new Child(Command.of("perf -p shm -t stream --duration 60 --json --connect "
                        + server.readLine().replace("listening on ", "")))) {
            Thread.sleep(2000);
            server.kill();

            Child.Exit exit = client.finish();
            assertThat(exit.status()).isOne();
            assertThat(exit.lines()).singleElement().asString().startsWith("weft: ");
        }
    }

    @Test
    void missingJdkIsExplained(@TempDir Path empty) throws Exception {
        ProcessBuilder command = Command.of("perf");
        command.environment().put("WEFT_JAVA_HOME", empty.toString());
        try (Child child = new Child(command)) {
            Child.Exit exit = child.finish();
            assertThat(exit.status()).isOne();
            assertThat(exit.lines()).singleElement().asString().contains("needs JDK 25", "Install");
        }
    }
}
