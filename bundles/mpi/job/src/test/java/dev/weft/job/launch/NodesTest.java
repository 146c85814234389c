package dev.weft.job.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodesTest {
    @Test
    void blocksRepeatUntilAllRanksArePlaced() {
        assertThat(Nodes.mapped("(vector,(0,1,1))", 3)).containsExactly(0, 0, 0);
        assertThat(Nodes.mapped("(vector,(0,2,2))", 6)).containsExactly(0, 0, 1, 1, 0, 0);
        assertThat(Nodes.mapped("(vector,(4,1,2),(1,2,1))", 5)).containsExactly(0, 0, 1, 2, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "unknown", "(vector,(0,0,1))", "(vector,(0,1,99999999999))"})
    void anythingElseIsNoMapping(String text) {
        assertThat(Nodes.mapped(text, 2)).isNull();
    }
}
