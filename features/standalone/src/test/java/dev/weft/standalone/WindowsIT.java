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
    @CsvSource({"3, 0, 1", "2, 3, 1", "2, 0, 0"})
    void ranksPassEveryCheck(int ranks, int threadLevel, String remoteMemory) throws Exception {
        ProcessBuilder command = Command.of("run -n " + ranks + " -XX:TieredStopAtLevel=1 -cp");
        command.environment().put("MPIR_CVAR_CH4_OFI_ENABLE_RMA", remoteMemory);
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
