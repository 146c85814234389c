package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked read-only under a name with a space, and run from elsewhere by an ordinary user. */
@Timeout(120)
class ArchiveIT {
    @TempDir
    static Path folder;

    private static Path weft;

    @BeforeAll
    static void unpack() throws Exception {
        Path archive = Path.of("target/weft-" + Projects.VERSION + ".tar.gz").toAbsolutePath();
        String script =
                "mkdir 'my tools' && tar xzf \"$0\" -C 'my tools' && chmod -R a-w 'my tools' && chmod 755 . && ln -s my*/*/bin/weft weft";
        assertThat(Command.run(new ProcessBuilder("sh", "-c", script, archive.toString()).directory(folder.toFile())))
                .isEqualTo(new Child.Exit(List.of(), 0));
        weft = folder.resolve("weft");
    }

    @AfterAll
    static void allowRemoval() throws Exception {
        Command.run(new ProcessBuilder("chmod", "-R", "u+w", folder.toString()));
    }

    private static Child.Exit run(String line) throws Exception {
        ProcessBuilder command = Command.of(weft.toString(), line).directory(new File("/"));
        command.environment().put("WEFT_JAVA_HOME", System.getProperty("java.home"));
        if (System.getProperty("user.name").equals("root")) {
            command.command().addAll(0, List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        return Command.run(command);
    }

    @Test
    void perfAndJobsRun() throws Exception {
        assertThat(run("perf -p shm -t stream -S 1m -I 3 --verify --json").lines())
                .singleElement()
                .asString()
                .contains("\"verified\":true");
        Path program = Files.writeString(folder.resolve("Lone.java"), """
                void main(String[] words) throws Exception { mpi.MPI.Init(words); mpi.MPI.Finalize(); IO.println("done"); }""");
        assertThat(run("run " + program)).isEqualTo(new Child.Exit(List.of("done"), 0));
    }

    @Test
    void versionHelpAndCompletionKnowEveryCommand() throws Exception {
        assertThat(run("--version").lines()).containsExactly("weft " + Projects.VERSION);
        assertThat(String.join("\n", run("--help").lines())).contains("Examples:", "doctor", "classpath");

        String script =
                "source <(\"$0\" completion); COMP_WORDS=(weft perf --buf); COMP_CWORD=2; COMP_LINE='weft perf --buf';"
                        + " _complete_weft 2>/dev/null; echo \"${COMPREPLY[@]}\"";
        assertThat(Command.run(new ProcessBuilder("bash", "-c", script, weft.toString()))
                        .lines())
                .containsExactly("--buffers");
    }

    @Test
    void doctorFindsWhatWorks() throws Exception {
        List<String> lines = run("doctor").lines();

        assertThat(lines).anyMatch(line -> line.matches("ok +JDK +\\d\\d.*"));
        assertThat(lines).anyMatch(line -> line.matches("(ok|mend) +locked memory +(no limit|limited to \\d+ KiB).*"));
        assertThat(lines).anyMatch(line -> line.matches("\\w+ +cross-process copy +(works|not allowed|not tried).*"));
        assertThat(lines.stream().anyMatch(line -> line.matches("ok +native fragments.*")))
                .isEqualTo(Platform.hasFragments());
    }

    @Test
    void doctorSaysHowToMendWhatDoesNot() throws Exception {
        Child.Exit exit =
                run("FI_SHM_DIRECTORY=/nowhere FI_TCP_IFACE=none0 FI_UCX_LIBRARY=/nowhere FI_DRAIN_MILLIS=x doctor");

        assertThat(exit.status()).isOne();
        assertThat(String.join("\n", exit.lines()))
                .containsPattern("mend +shared memory +cannot write to /nowhere\n +Name a tmpfs")
                .containsPattern("mend +interfaces .*none0.*\n +Bring one up")
                .containsPattern("note +ucx .*/nowhere.*\n.*Install libucx0")
                .containsPattern("mend +parameters .*FI_DRAIN_MILLIS");
    }
}
