package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.weft.control.Answer;
import dev.weft.control.ControlClient;
import dev.weft.control.WeftProcess;
import dev.weft.embed.Weft;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.management.MBeanServerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code weft ctl}, {@code weft top} and {@code weft shell}, against other processes. */
@Timeout(120)
class ControlCommandsIT {
    @TempDir
    Path folder;

    @Test
    void bothJvmsOfWeftPerfAreSeenAndSteered() throws Exception {
        ControlClient client = Steered.clientOf(folder);
        try (Child perf = new Child(
                weft(
                        "FI_TRACE_EVENTS=1024 WEFT_JAVA_OPTS=-XX:TieredStopAtLevel=1 perf -p shm -t stream -S 8 --duration 100 --progress automatic --threading safe"))) {
            Instance.await(() -> client.processes().size() == 2
                    && !client.run(List.of("all", "status"), folder).text().contains("no endpoint is open"));
            List<String> ids = client.processes().stream().map(WeftProcess::id).toList();
            assertThat(ids).contains("" + perf.handle().pid());
            assertThat(text(client, "list")).contains("weft perf -p shm", "weft perf --listen");

            assertThat(output("ctl all hook add perf"))
                    .containsExactlyElementsOf(ids.stream()
                            .map(id -> id + ": perf is on 1 of 1 open endpoints")
                            .toList());
            text(client, "all hook add trace@shm");
            Instance.await(() ->
                    ids.stream().allMatch(id -> text(client, id + " stats").contains("perf interval")));
            List<String> top = output("top -n 2 -d 0.05");
            assertThat(top)
                    .filteredOn(line -> line.matches("weft top .* 2 processes"))
                    .hasSize(2);
            assertThat(top).noneMatch(line -> line.contains("\033"));
            for (String id : ids) {
                assertThat(top).anyMatch(line -> line.matches(id + " +\\d+ +(send|receive) +[1-9]\\d* .*fi_shm://.*"));
            }

            List<String> saved = output("ctl all trace run.json --json");
            assertThat(JsonParser.parseString(saved.getFirst()).getAsJsonArray())
                    .hasSize(2);
            ids.forEach(id -> assertThat(folder.resolve("run." + id + ".json")).isNotEmptyFile());
        }
    }

    @Test
    void embeddingProgramIsReachedUntilItStopsAndIsForgottenWhenKilled() throws Exception {
        ControlClient client = Steered.clientOf(folder);
        try (Child program =
                new Child(Child.java(Embedder.class, List.of("-Dweft.control.directory=" + client.directory())))) {
            String pid = "" + program.handle().pid();
            Instance.await(() -> !client.processes().isEmpty());
            assertThat(output("top"))
                    .contains("Nothing is counted in " + pid + ". To start: weft ctl " + pid + " hook add perf");
            program.writeLine("");
            assertThat(program.readLine()).as("MBean servers").isEqualTo("0");

            assertThat(Command.run(new ProcessBuilder("bash", "-c", "kill -STOP " + pid))
                            .status())
                    .isZero();
            assertThat(Command.run(weft("ctl " + pid + " hook add perf --timeout 0.2")))
                    .isEqualTo(new Child.Exit(
                            List.of("weft: process " + pid
                                    + ": silent for 0.2 s, and may be stopped; nothing was sent"),
                            1));
            assertThat(text(client.withDeadlines(Duration.ofMillis(50), Duration.ZERO), "list"))
                    .contains(pid, "may be stopped");
            Command.run(new ProcessBuilder("bash", "-c", "kill -CONT " + pid));
            assertThat(text(client, pid + " status")).contains("hooks: none", "Embedder");

            program.kill();
            assertThat(client.directory()).isNotEmptyDirectory();
            assertThat(client.run(List.of(pid, "status"), folder))
                    .isEqualTo(Answer.failed("no Weft process " + pid + " listens in " + client.directory()));
            assertThat(client.directory()).isEmptyDirectory();
            assertThat(client.run(List.of("all", "status"), folder).status()).isOne();
            assertThat(client.run(List.of("status"), folder).status()).isEqualTo(2);
        }
    }

    @Test
    void shellRunsPipedCommandsAndSaysWhetherOneFailed() throws Exception {
        Jars.provider(folder.resolve("made.jar"), "made", "1.0.0");
        try (Child shell = new Child(weft("shell"))) {
            shell.writeLine("""
                    uninstall rxd
                    weft:install made.jar --json
                    status | grep made
                    param tcp.portLowRange 02000
                    each [noop perf] {
                        echo (hook add $it) }
                    uninstall org.apache.felix.gogo.runtime
                    help weft:hook
                    ctl list
                    exit
                    install rxd""");
            Child.Exit exit = shell.finish();
            assertThat(String.join("\n", exit.lines()))
                    .startsWith("uninstalled dev.weft.rxd")
                    .contains(
                            "{\"installed\":[{\"bundle\":\"test.made\"",
                            "tcp.portLowRange = '02000'",
                            "perf is on 0 of 0",
                            "weft: the commands themselves need org.apache.felix.gogo.runtime",
                            "add|remove NAME")
                    .containsPattern("(?m)^made +1.0.0")
                    .containsPattern("no Weft process listens|weft shell")
                    .doesNotContain("weft>", "\ninstalled dev.weft.rxd", "Exception");
            assertThat(exit.status()).isOne();
        }
    }

    private ProcessBuilder weft(String line) {
        return Command.of("FI_CONTROL_DIRECTORY=" + folder.resolve("run") + " " + line)
                .directory(folder.toFile());
    }

    private List<String> output(String line) throws IOException, InterruptedException {
        Child.Exit exit = Command.run(weft(line));
        assertThat(exit.status()).as("%s", exit.lines()).isZero();
        return exit.lines();
    }

    private String text(ControlClient client, String line) {
        Answer answer = client.run(List.of(line.split(" ", -1)), folder);
        assertThat(answer.status()).as(answer.text()).isZero();
        return answer.text();
    }

    /** Answers each line with the number of MBean servers that its JVM has. */
    static final class Embedder {
        private Embedder() {}

        public static void main(String[] arguments) {
            try (Weft _ = Weft.start()) {
                while (IO.readln() != null) {
                    IO.println(MBeanServerFactory.findMBeanServer(null).size());
                }
            }
        }
    }
}
