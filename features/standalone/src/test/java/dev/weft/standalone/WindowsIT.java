package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.standalone.ranks.Ranks;
import dev.weft.standalone.ranks.WindowChecks;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One-sided windows in real jobs, on the transport's own remote memory and on messages. */
class WindowsIT {
    @ParameterizedTest
    @CsvSource({"3, 0, RMA=1", "2, 3, RMA=1", "2, 0, RMA=0"})
    void ranksPassEveryCheck(int ranks, int threadLevel, String setting) throws Exception {
        ProcessBuilder command =
                Command.of("MPIR_CVAR_CH4_OFI_ENABLE_" + setting + " run -n " + ranks + " -XX:TieredStopAtLevel=1 -cp");
        command.command()
                .addAll(List.of(
                        System.getProperty("java.class.path"),
                        Ranks.class.getName(),
                        Integer.toString(threadLevel),
                        WindowChecks.class.getSimpleName()));

        assertThat(Command.run(command))
                .isEqualTo(new Child.Exit(
                        Ranks.checks(WindowChecks.class).stream()
                                .map(check -> check.getName())
                                .toList(),
                        0));
    }
}
