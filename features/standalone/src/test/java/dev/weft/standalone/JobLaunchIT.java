package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs of real processes, under {@code weft run} and under Hydra. */
@Timeout(180)
class JobLaunchIT {
    private static final String RANK = "-XX:TieredStopAtLevel=1 -cp target/test-classes " + RankMain.class.getName();

    private static ProcessBuilder hydra(String line) {
        String hydra = System.getenv("WEFT_HYDRA");
        Platform.require(hydra != null, "MPICH's mpiexec.hydra in WEFT_HYDRA");
        return Command.of(
                hydra,
                "WEFT_JOB_HOST=127.0.0.1 -launcher fork -localhost 127.0.0.1 "
                        + line.replace("WEFT", Platform.ROOT.resolve("weft") + " java " + RANK));
    }

    /** Hydra listens on every address. */
    private static Child.Exit isolated(ProcessBuilder command) throws Exception {
        try (Namespace namespace = new Namespace()) {
            return Command.run(namespace.enter(command));
        }
    }

    private static List<ProcessHandle> ranksOf(Child job, int count) throws IOException {
        ProcessHandle[] ranks = new ProcessHandle[count];
        for (int i = 0; i < count; i++) {
            String[] words = job.readLine().split(" is ", -1);
            ranks[Integer.parseInt(words[0])] =
                    ProcessHandle.of(Long.parseLong(words[1])).orElseThrow();
        }
        return List.of(ranks);
    }

    @Test
    void runCompilesASourceFileOnceAndPassesEverythingOn(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("Words.java"), "class Words { static final String GREETING = \"hello\"; }");
        Path source = Files.writeString(folder.resolve("Hello.java"), """
                import dev.weft.job.Job;
                void main(String[] words) {
                    Job job = Job.start(false);
                    IO.println(String.join(" ", Words.GREETING, job.rank() + "/" + job.size(), words[0], System.getProperty("p"),
                            System.getenv("OMPI_MCA_m"), System.getenv("X"), IO.readln()));
                    job.finish();
                }""");
        try (Child job =
                new Child(Command.of("run -XX:AOTMode=on -Dp=property -n 2 --mca m mca -x X=x " + source + " -n"))) {
            job.writeLine("input");
            Child.Exit exit = job.finish();
            assertThat(exit.lines())
                    .containsExactlyInAnyOrder("hello 0/2 -n property mca x input", "hello 1/2 -n property mca x null");
            assertThat(exit.status()).isZero();
        }
        assertThat(Platform.ROOT.resolve("features/standalone/target/weft/ranks.aot"))
                .isNotEmptyFile();
    }

    @Test
    void javacJavaAndClasspathHaveWeft(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(
                folder.resolve("Own.java"),
                "void main(String[] words) { IO.println(dev.weft.job.Job.class.getSimpleName() + List.of(words)); }");
        assertThat(Command.run("javac -d " + folder + " " + source + " -cp nowhere")
                        .status())
                .isZero();
        assertThat(Command.run("java -cp " + folder + " Own -cp x").lines()).containsExactly("Job[-cp, x]");
        Path own = folder.resolve("own.jar");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cfe", own.toString(), "Own", "-C", folder.toString(), "Own.class");
        assertThat(Command.run("java -jar " + own + " -jar").lines()).containsExactly("Job[-jar]");
        assertThat(Command.run("run -jar " + own + " x").lines()).containsExactly("Job[x]");
        assertThat(Command.run("classpath").lines().getFirst().split(":", -1))
                .allMatch(jar -> Files.exists(Path.of(jar)))
                .anyMatch(jar -> jar.contains("weft-job"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run -n 0 Main | 2 | the number of ranks is '0'",
                "run -n 2 | 2 | name a source file",
                "run --mca mtl | 2 | --mca lacks a value",
                "run Missing.java | 1 | there is no file Missing.java",
                "SLURM_NTASKS=4 SLURM_PROCID=2 java RANK | 1 | Slurm has 4 tasks, but has set no PMI_FD",
                "PMIX_RANK=1 java RANK | 1 | only PMIx, and Weft needs PMI-1: use srun --mpi=pmi2",
                "run -n 2 RANK abort | 7 | rank 1 aborts the job: out of  luck",
                "run -n 2 RANK throw | 1 | rank 1 ended with status 1",
                "run -n 2 RANK leave | 1 | rank 1 exited without finalizing"
            })
    void failureHasAStatusAndACause(String line, int status, String cause) throws Exception {
        Child.Exit exit = Command.run(line.replace(" RANK", " " + RANK));
        assertThat(String.join("\n", exit.lines())).contains(cause);
        assertThat(exit.status()).isEqualTo(status);
    }

    @Test
    void killedRankEndsTheJobAndLeavesNoProcess() throws Exception {
        try (Child job = new Child(Command.of("run -n 2 " + RANK + " wait"))) {
            List<ProcessHandle> ranks = ranksOf(job, 2);
            ranks.getLast().destroyForcibly();
            assertThat(job.finish())
                    .isEqualTo(new Child.Exit(
                            List.of("weft: the job has failed: rank 1 ended with status 137 (signal 9)"), 137));
            assertThat(ranks).noneMatch(ProcessHandle::isAlive);
        }
    }

    @Test
    void whatADeadRankStartedEndsWithTheJob() throws Exception {
        Child.Exit exit = Command.run("run " + RANK + " orphan");

        assertThat(exit.status()).isEqualTo(9);
        Optional<ProcessHandle> orphan =
                ProcessHandle.of(Long.parseLong(exit.lines().get(1)));
        assertThat(orphan.flatMap(process -> process.info().command())).isEmpty(); // it may stay a zombie
    }

    @Test
    void runPicksTheMainClassAsJavaDoes(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(
                folder.resolve("Ring.java"), "class Main { void main() { IO.println(\"first\"); } } class Ring {}");

        assertThat(Command.run("run " + source)).isEqualTo(new Child.Exit(List.of("first"), 0));
    }

    @Test
    void ranksEndWhenTheirLauncherIsKilled() throws Exception {
        try (Child job = new Child(Command.of("run " + RANK + " wait"))) {
            ProcessHandle rank = ranksOf(job, 1).getFirst();
            try {
                job.kill();
                Instance.await(() -> rank.info().command().isEmpty()); // it may stay a zombie
                assertThat(rank.info().command()).isEmpty();
            } finally {
                rank.destroyForcibly();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-hosts 127.0.0.1 -n 2 WEFT, 0",
        "'-pmi-port -hosts 127.0.0.1,127.0.0.2 -genv MPIR_CVAR_CH4_NUM_VCIS 8 -n 2 WEFT', 1"
    })
    void hydraStartsAJobAlsoWithAddressesLongerThanAValue(String line, int secondNode) throws Exception {
        Child.Exit exit = isolated(hydra(line));
        assertThat(exit.lines())
                .containsExactlyInAnyOrder(
                        "rank 0 of 2 on node 0 got 1", "rank 1 of 2 on node " + secondNode + " got 0");
        assertThat(exit.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"abort, 7", "leave, 1"})
    void hydraFailsWithARankThatAbortsOrLeaves(String deed, int status) throws Exception {
        Child.Exit exit = isolated(hydra("-n 2 WEFT " + deed));
        assertThat(exit.lines()).anyMatch(line -> line.startsWith("weft: rank 1 "));
        assertThat(exit.status()).isEqualTo(status);
    }

    @Test
    void neighbourEndsAJobThatItsLauncherWouldLetRunOn(@TempDir Path folder) throws Exception {
        Path hiding = Files.writeString(folder.resolve("hiding"), "\"$@\"; exec sleep 170");
        Child.Exit exit = isolated(hydra("-n 2 sh " + hiding + " WEFT die"));
        assertThat(exit.lines()).contains("weft: rank 1 has died, which ends the job");
        assertThat(exit.status()).isNotZero();
    }

    @Test
    void ranksInSeparateNetworkNamespacesFindEachOther(@TempDir Path folder) throws Exception {
        Platform.require(
                Command.run(new ProcessBuilder(
                                        "sh", "-c", "unshare -rn ip link add name left type veth peer name right"))
                                .status()
                        == 0,
                "network namespaces");
        Path rank = Files.writeString(folder.resolve("rank"), """
                # Moves into a new namespace, with a cable to the launcher's bridge.
                exec unshare -n sh -ec '
                  ip link add eth0 type veth peer name port$PMI_RANK netns $LAUNCHER
                  nsenter -t $LAUNCHER -n ip link set dev port$PMI_RANK master bridge0 up
                  ip address add 10.77.0.1$PMI_RANK/24 dev eth0
                  ip link set eth0 up
                  ip link set lo up
                  unset WEFT_JOB_HOST
                  exec "$@"' - "$@"
                """);
        ProcessBuilder command = hydra("-hosts 127.0.0.1,127.0.0.2 -n 2 sh " + rank + " WEFT");
        command.command()
                .addAll(
                        0,
                        List.of(
                                "unshare",
                                "-rn",
                                "sh",
                                "-ec",
                                "ip link set lo up; ip link add name bridge0 up type bridge; export LAUNCHER=$$; exec \"$@\"",
                                "-"));
        assertThat(Command.run(command).lines())
                .containsExactlyInAnyOrder("rank 0 of 2 on node 0 got 1", "rank 1 of 2 on node 1 got 0");
    }
}
