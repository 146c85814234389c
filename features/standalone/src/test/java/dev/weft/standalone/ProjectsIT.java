package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.HookTarget;
import dev.weft.messenger.Messenger;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;

/** Other people's projects, which have only Weft's artifacts. */
@Timeout(600)
class ProjectsIT {
    private static final List<String> PLAIN_OUTPUT =
            List.of("with shm", "without it", "with it again", "counted by ofi_hook_perf", "threads left: []");

    @TempDir
    Path temporary;

    private void assertRunsAndLeavesNothing(String... options) throws Exception {
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Djava.io.tmpdir=" + temporary);
        java.command().addAll(List.of(options));

        assertThat(Command.run(java)).isEqualTo(new Child.Exit(PLAIN_OUTPUT, 0));
        assertThat(temporary).isEmptyDirectory();
    }

    private static String libraries() throws Exception {
        List<Path> jars = new ArrayList<>(List.of(Projects.jar("plain-program", "")));
        for (String artifact : List.of("runtime", "api", "embed", "messenger", "job", "mpi")) {
            jars.add(Projects.published("weft-" + artifact));
        }
        jars.add(Path.of(
                Bundle.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
        return jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    @Test
    void programRunsFromTheClassPath() throws Exception {
        assertRunsAndLeavesNothing("--enable-native-access=ALL-UNNAMED", "-cp", libraries(), "com.example.plain.Main");
    }

    @Test
    void programRunsFromAShadedJar() throws Exception {
        assertRunsAndLeavesNothing(
                "-jar", Projects.jar("plain-program", "-shaded").toString());
    }

    @Test
    void programRunsFromTheModulePath(@TempDir Path module) throws Exception {
        Path source =
                Files.writeString(module.resolve("module-info.java"), "module plain { requires dev.weft.runtime; }");
        String weft = libraries().split(File.pathSeparator, 2)[1];
        String main = Platform.ROOT + "/examples/plain-program/src/main/java/com/example/plain/Main.java";
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-p", weft, "-d", module.toString(), source.toString(), main))
                .isZero();

        assertRunsAndLeavesNothing(
                "--enable-native-access=ALL-UNNAMED",
                "-p",
                module + File.pathSeparator + weft,
                "-m",
                "plain/com.example.plain.Main");
    }

    @Test
    void providerPassesThePublishedConformanceSuite() throws Exception {
        assertThat(Projects.build().lines())
                .as(String.join(
                        "\n",
                        Projects.build().lines().stream()
                                .filter(line -> line.contains("ERROR"))
                                .toList()))
                .anyMatch(line -> line.matches(".*\\] Tests run: \\d{3}, Failures: 0, Errors: 0, Skipped: 1\\d"));
    }

    @Test
    void providerAndHookAreInstalledUnderAnOpenMessenger() throws Exception {
        try (Instance weft = new Instance("shm", "tcp", "udp")) {
            weft.weft.install(List.of(Projects.jar("unix-provider", "")));
            try (Messenger messenger = Messenger.builder().host("127.0.0.1").open(weft.registry)) {
                weft.weft.install(List.of(Projects.jar("sizes-hook", "")));
                weft.weft.monitor().addHook("sizes", HookTarget.provider("ofi_link"));

                messenger.peer(messenger.address()).send(1, new byte[1000], MessengerIT.LONG);

                assertThat(messenger.receive(1, MessengerIT.LONG).length()).isEqualTo(1000);
                assertThat(messenger.address()).startsWith("fi_link://unix=");
                assertThat(weft.weft.monitor().reports().getFirst().notes()).contains("1 sends under 1024 bytes");
            }
        }
    }
}
