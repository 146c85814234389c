package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.standalone.ranks.CollectiveChecks;
import dev.weft.standalone.ranks.CommunicatorChecks;
import dev.weft.standalone.ranks.HintChecks;
import dev.weft.standalone.ranks.Meeter;
import dev.weft.standalone.ranks.MessageChecks;
import dev.weft.standalone.ranks.Mistaken;
import dev.weft.standalone.ranks.Ranks;
import dev.weft.standalone.ranks.ThreadChecks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Package {@code mpi} in real jobs. The checks are in {@link Ranks} and its subclasses. */
class MpiIT {
    @TempDir
    Path names;

    private ProcessBuilder job(int ranks, Class<?> main, String... arguments) {
        ProcessBuilder command = Command.of("run -n " + ranks + " -XX:TieredStopAtLevel=1 -cp");
        command.command().addAll(List.of(System.getProperty("java.class.path"), main.getName()));
        command.command().addAll(List.of(arguments));
        command.environment().put("MPIR_CVAR_NAMESERV_FILE_PUBDIR", names.toString());
        command.environment().put("MPIR_CVAR_CH4_OFI_MAX_EAGAIN_RETRY", "2");
        return command;
    }

    private void passes(int ranks, int threadLevel, Class<?>... checks) throws Exception {
        ProcessBuilder command = job(ranks, Ranks.class, Integer.toString(threadLevel));
        Stream.of(checks).map(Class::getSimpleName).forEach(command.command()::add);
        List<String> expected = Stream.of(checks)
                .flatMap(type -> Ranks.checks(type).stream())
                .map(check -> check.getName())
                .toList();

        assertThat(Command.run(command)).isEqualTo(new Child.Exit(expected, 0));
    }

    @Test
    void fiveRanksPassEveryCheck() throws Exception {
        passes(
                5,
                MPI.THREAD_SINGLE,
                MessageChecks.class,
                CollectiveChecks.class,
                CommunicatorChecks.class,
                HintChecks.class);
    }

    @Test
    void threadsShareTwoRanks() throws Exception {
        passes(
                2,
                MPI.THREAD_MULTIPLE,
                ThreadChecks.class,
                MessageChecks.class,
                CollectiveChecks.class,
                CommunicatorChecks.class);
    }

    @Test
    void twoJobsMeetAtAPublishedPort() throws Exception {
        try (Child server = new Child(job(2, Meeter.class, "server"))) {
            assertThat(server.readLine()).isEqualTo("published");
            assertThat(names.toFile().listFiles())
                    .singleElement()
                    .satisfies(file -> assertThat(Files.getPosixFilePermissions(file.toPath()))
                            .hasSize(2));
            Child.Exit expected = new Child.Exit(List.of("[0, 1, 0]"), 0);

            assertThat(Command.run(job(1, Meeter.class, "client"))).isEqualTo(expected);
            assertThat(server.finish()).isEqualTo(expected);
            assertThat(names).isEmptyDirectory();
        }
    }

    @Test
    void uncaughtErrorEndsTheJob() throws Exception {
        Child.Exit exit = Command.run(job(2, Mistaken.class));
        assertThat(exit.status()).isNotZero();
        assertThat(exit.lines()).contains("caught").anyMatch(line -> line.contains("MPIException: rank 17"));
    }

    @Test
    void fatalHandlerEndsTheJobWithTheErrorsClass() throws Exception {
        Child.Exit exit = Command.run(job(2, Mistaken.class, "fatal"));
        assertThat(exit.status()).isEqualTo(MPI.ERR_RANK);
        assertThat(exit.lines()).doesNotContain("caught").anyMatch(line -> line.contains("rank 17"));
    }

    @Test
    void haloExchangeFindsItsAnswerOnUnevenTiles() throws Exception {
        Child.Exit exit = Command.run("run -n 4 "
                + Platform.ROOT.resolve("bundles/testing/examples/src/main/java/dev/weft/examples/HaloExchange.java")
                + " 37 20");
        assertThat(exit.lines()).singleElement().asString().startsWith("20 steps on 37 x 37 cells, 4 ranks: correct");
        assertThat(exit.status()).isZero();
    }
}
