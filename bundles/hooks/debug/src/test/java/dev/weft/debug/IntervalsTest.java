package dev.weft.debug;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalsTest {
    @Test
    void findsWhatAListWould() {
        Random random = new Random(1);
        Intervals<Integer> intervals = new Intervals<>();
        List<Intervals.Interval<Integer>> model = new ArrayList<>();
        for (int step = 0; step < 20_000; step++) {
            long start = random.nextInt(3000);
            long end = start + 1 + random.nextInt(1 << random.nextInt(9));
            Integer expected = model.stream()
                    .filter(each -> each.start < end && start < each.end && each.owner % 3 != 0)
                    .min(Comparator.comparingLong(each -> each.start))
                    .map(each -> each.owner)
                    .orElse(null);
            assertThat(intervals.find(start, end, each -> each.owner % 3 != 0)).isEqualTo(expected);
            if (random.nextInt(200) >= model.size()) {
                model.add(intervals.add(start, end, step));
            } else {
                intervals.remove(model.remove(random.nextInt(model.size())));
            }
        }
        model.forEach(intervals::remove);
        assertThat(intervals.isEmpty()).isTrue();
    }

    /** A tree that became a list would overflow the stack. */
    @ParameterizedTest
    @ValueSource(ints = {0, 8, -8})
    void staysShallowUnderEqualRisingAndFallingStarts(long stride) {
        Intervals<Integer> intervals = new Intervals<>();
        List<Intervals.Interval<Integer>> added = IntStream.range(0, 100_000)
                .mapToObj(i -> intervals.add(i * stride, i * stride + 8, i))
                .toList();
        assertThat(intervals.find(777 * stride, 777 * stride + 1, _ -> true)).isEqualTo(stride == 0 ? 0 : 777);
        added.forEach(intervals::remove);
        assertThat(intervals.isEmpty()).isTrue();
    }
}
