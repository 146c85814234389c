package dev.weft.perf;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StopwatchesTest {
    private final Stopwatches stopwatches = new Stopwatches();

    @Test
    void eachStopsOnceWithItsOwnTimeInAnyOrder() {
        record Started(int id, long before, long after) {}
        Random random = new Random(1);
        List<Started> running = new ArrayList<>();
        int id = 0;
        for (int step = 0; step < 100_000; step++) {
            if (running.isEmpty() || random.nextInt(100) < (step < 50_000 ? 55 : 45)) {
                id += 1 + random.nextInt(5000);
                long before = System.nanoTime();
                stopwatches.start(id);
                running.add(new Started(id, before, System.nanoTime()));
            } else {
                Started started = running.remove(random.nextInt(running.size()));
                assertThat(stopwatches.mayHave(started.id())).isTrue();
                long least = System.nanoTime() - started.after();
                assertThat(stopwatches.stop(started.id())).isBetween(least, System.nanoTime() - started.before());
                assertThat(stopwatches.stop(started.id())).isNegative();
                assertThat(stopwatches.stop(0)).isNegative();
            }
        }
    }

    @Test
    void idThatComesRoundAgainDoesNotGetTheTimeOfOneStillWaiting() {
        stopwatches.start(5);
        for (int quarter = 1; quarter < 4; quarter++) {
            stopwatches.start(quarter << 29);
        }

        assertThat(stopwatches.stop(5)).isNegative();
        assertThat(stopwatches.stop(1 << 29)).isNotNegative();
    }
}
