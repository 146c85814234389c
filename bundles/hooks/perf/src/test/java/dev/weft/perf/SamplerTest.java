package dev.weft.perf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Stream;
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
            picks[post % period] += sampler.picks() ? 1 : 0;
        }

        assertThat(Arrays.stream(picks).boxed())
                .allSatisfy(count -> assertThat(count).isBetween(860, 1140));
    }

    @Test
    void oneInOneIsAll() {
        Sampler sampler = new Sampler(1, new SplittableRandom(1));

        assertThat(Stream.generate(sampler::picks).limit(10_000)).containsOnly(true);
    }
}
