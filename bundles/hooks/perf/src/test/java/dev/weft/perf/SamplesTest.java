package dev.weft.perf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SamplesTest {
    private final Samples samples = new Samples();

    @Test
    void percentilesAreWithinOnePercentAfterEachClearing() {
        Random random = new Random(1);
        for (int round = 0; round < 50; round++) {
            long[] values = random.doubles(1000, 0, 1 + round % 30)
                    .mapToLong(power -> (long) Math.exp(power))
                    .toArray();
            samples.clear();
            Arrays.stream(values).forEach(samples::add);
            Arrays.sort(values);
            Samples sum = new Samples();
            sum.addAll(samples);

            List<Object> cells = sum.cells(50, 99, 100);
            long[] exact = {1000, values[499], values[989], values[999]};
            for (int cell = 0; cell < exact.length; cell++) {
                assertThat((Long) cells.get(cell)).isBetween(exact[cell], exact[cell] + exact[cell] / 100);
            }
        }
    }

    @Test
    void boundBelongsToTheBucketAboveAndNoValueIsOutOfRange() {
        LongStream.of(-3, 9, 10, 99, 100, Long.MAX_VALUE).forEach(samples::add);

        assertThat(samples.spread(new long[] {10, 100})).containsExactly(2L, 2L, 2L);
    }

    @Test
    void noSamplesGiveNoFigure() {
        assertThat(samples.cells(50)).containsExactly(0L, Double.NaN);
    }
}
