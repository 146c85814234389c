package dev.weft.registry.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HookRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            perf;trace                         | 1 | shm         | perf trace
            ' OFI_HOOK_Perf , trace ;; perf '  | 1 | shm         | perf trace
            perf@shm;trace@tcp                 | 1 | shm         | perf
            perf@shm;trace @ TCP               | 1 | tcp;ofi_rxm | trace
            perf@ofi_rx                        | 1 | tcp;ofi_rxm | ''
            perf@7                             | 7 | shm         | perf
            perf@7                             | 8 | shm         | ''
            perf;^perf@7                       | 7 | shm         | ''
            perf;^perf@7                       | 8 | shm         | perf
            perf;^perf@shm;perf@7              | 7 | shm         | perf
            perf@7;perf@shm;^perf              | 7 | shm         | ''
            perf;^perf@7;trace;perf            | 7 | shm         | trace perf
            """)
    void lastRuleThatCoversAnEndpointDecides(String rules, long endpoint, String stack, String expected) {
        assertThat(String.join(" ", HookRules.parse(rules).namesFor(endpoint, stack)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            perf;^perf                   | []
            perf@7;^perf@7               | []
            perf@7;^perf@8;^perf@7       | []
            perf@shm;^perf@7;perf        | [perf]
            perf;^perf@7;perf@7;^perf@7  | [perf, ^perf@7]
            """)
    void rulesThatDecideNothingAreDropped(String rules, String kept) {
        assertThat(HookRules.parse(rules).rules()).hasToString(kept);
    }
}
