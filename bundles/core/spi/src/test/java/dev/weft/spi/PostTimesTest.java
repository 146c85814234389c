package dev.weft.spi;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostTimesTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 16})
    void agreesWithAMap(int slotsForEach) {
        PostTimes times = new PostTimes(slotsForEach);
        Map<Integer, Long> expected = new HashMap<>();
        Random random = new Random(1);
        for (long time = 0; time < 100_000; time++) {
            int id = random.nextInt(3000) * 7919 + 1;
            if (expected.containsKey(id) || random.nextBoolean()) {
                assertThat(times.take(id)).isEqualTo(requireNonNullElse(expected.remove(id), PostTimes.UNKNOWN));
            } else {
                times.put(id, time);
                expected.put(id, time);
            }
            assertThat(times.take(0)).isEqualTo(PostTimes.UNKNOWN);
        }
    }

    @Test
    void idThatComesRoundAgainDoesNotGetTheTimeOfOneStillWaiting() {
        PostTimes times = new PostTimes(4);
        times.put(5, 0);
        for (int quarter = 1; quarter < 4; quarter++) {
            times.put(quarter << 29, quarter);
        }

        assertThat(times.take(5)).isEqualTo(PostTimes.UNKNOWN);
        assertThat(times.take(1 << 29)).isEqualTo(1);
    }
}
