package dev.weft.perf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 63, 64, 65, 128})
    void eachPlaceInARhythmGetsItsShare(int period) {
        Sampler sampler = new Sampler(64, new SplittableRandom(period));
        int[] picks = new int[period];
        for (int post = 0; post < period * 64_000; post++) {
            picks[post % period] += sampler.picks(post + 1) ? 1 : 0;
        }

        assertThat(Arrays.stream(picks).boxed())
                .allSatisfy(count -> assertThat(count).isBetween(860, 1140));
    }

    @Test
    void oneInOneIsAllEvenAsIdsWrap() {
        Sampler sampler = new Sampler(1, new SplittableRandom(1));

        assertThat(List.of(1, 2, 3, Integer.MAX_VALUE, Integer.MIN_VALUE, 1, 2)).allMatch(sampler::picks);
    }
}
