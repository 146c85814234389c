package dev.weft.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
    private static final List<String> NAMES =
            List.of("ofi_rxm", "ofi_rxd", "shm", "udp", "tcp", "sockets", "ofi_hook_perf");

    @ParameterizedTest
    @CsvSource({
        "smh, shm",
        "TPC, tcp",
        "tcpp, tcp",
        "socket, sockets",
        "rxm, ofi_rxm",
        "ofi-rxd, ofi_rxd",
        "pref, ofi_hook_perf"
    })
    void nearestNameIsSuggested(String typed, String meant) {
        assertThat(Spelling.suggestion(typed, NAMES)).isEqualTo(" (did you mean '" + meant + "'?)");
    }

    @Test
    void nothingIsSuggestedForWhatResemblesNoName() {
        assertThat(Stream.of("verbs", "", "x".repeat(1 << 20)).map(typed -> Spelling.suggestion(typed, NAMES)))
                .containsOnly("");
    }
}
