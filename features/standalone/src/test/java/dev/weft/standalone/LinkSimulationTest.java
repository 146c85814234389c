package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code ofi_link} on made-up paths, without Felix, where a fault can be put at each step of a change. */
@Timeout(300)
class LinkSimulationTest {
    /** More than the steps from the first hello until all has been repeated and acknowledged. */
    private static final int STEPS = 130;

    private static final int EACH_KIND = 18;

    /** How the paths of the two sides change under traffic, and which network then breaks. */
    enum Change {
        ONE_SIDE_LOSES_THE_BEST("abc", "bc", "abc", "b"),
        BOTH_LOSE_THE_BEST("abc", "bc", "bc", "b"),
        BOTH_GAIN_A_BETTER_THAT_BREAKS("bc", "abc", "abc", "a"),
        BOTH_GAIN_A_BETTER_AS_THE_OLD_BREAKS("bc", "abc", "abc", "b");

        final String before;
        final String left;
        final String right;
        final String broken;

        Change(String before, String left, String right, String broken) {
            this.before = before;
            this.left = left;
            this.right = right;
            this.broken = broken;
        }
    }

    @ParameterizedTest
    @EnumSource
    void nothingIsLostOrRepeatedWhereverAPathBreaks(Change change) {
        for (int step = 0; step < STEPS; step++) {
            SimulatedNetwork network = new SimulatedNetwork(step);
            try (SimulatedHost here = new SimulatedHost(network, "left", change.before);
                    SimulatedHost there = new SimulatedHost(network, "right", change.before)) {
                Trader left = new Trader(here.domain);
                Trader right = new Trader(there.domain);
                trade(left, right, 1 + step % 14);
                here.use(change.left);
                there.use(change.right);
                network.breakAfter(step, change.broken);
                trade(left, right, EACH_KIND);
                assertThat(List.of(left.sum(), right.sum())).containsOnly((long) EACH_KIND);
            } catch (AssertionError e) {
                throw new AssertionError("with the break at step " + step, e);
            }
        }
    }

    @Test
    void secretNeverCrossesAPath() {
        SimulatedNetwork network = new SimulatedNetwork(1);
        try (SimulatedHost here = new SimulatedHost(network, "left", "ab");
                SimulatedHost there = new SimulatedHost(network, "right", "ab")) {
            Trader left = new Trader(here.domain);
            Trader right = new Trader(there.domain);
            trade(left, right, 2);
            String wire = network.tapped.toString(StandardCharsets.ISO_8859_1);
            for (Address address : List.of(left.endpoint.address(), right.endpoint.address())) {
                String raw = new String(Base64.getUrlDecoder().decode(address.secret()), StandardCharsets.ISO_8859_1);
                assertThat(wire)
                        .contains(address.toString())
                        .doesNotContain(address.secret())
                        .doesNotContain(raw);
            }
        }
    }

    private static void trade(Trader left, Trader right, int until) {
        left.meet(right);
        right.meet(left);
        long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
        while (Math.min(left.done(), right.done()) < until) {
            left.step(EACH_KIND);
            right.step(EACH_KIND);
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("the traffic has stopped, after " + left.paths() + " and " + right.paths());
            }
        }
    }
}
