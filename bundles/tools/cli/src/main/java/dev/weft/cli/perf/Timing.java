package dev.weft.cli.perf;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Warms a workload up until the JIT has settled, and then times it. */
final class Timing {
    static final long ROUND_NANOS = 50_000_000;

    private static final long LEAST_WARM_UP_NANOS = 500_000_000;
    private static final long MOST_WARM_UP_NANOS = 25_000_000_000L;

    /** A run of a few iterations is a check and no measurement, and is not warmed for longer than this many of itself. */
    private static final long MOST_WARM_UP_RUNS = 500;

    /** The JIT has settled when both sides' compilers have rested for this many rounds. */
    private static final int QUIET_ROUNDS = 6;

    private static final long MOST_SAMPLES = 200_000;

    /** Both sides of a workload, as the one that keeps the time directs them. */
    interface Pair {
        Round play(long iterations) throws IOException, InterruptedException;

        /** Reports the time of each iteration. */
        void sample(long iterations, LongConsumer nanos) throws IOException, InterruptedException;

        /** For {@code ofi_link}, the providers that it has used. */
        default List<String> takePaths() {
            return List.of();
        }
    }

    private Timing() {}

    /** Times these iterations or, without a count, as many as fit in the duration. */
    static Result measure(Plan plan, Pair pair, @Nullable Long iterations, Duration duration)
            throws IOException, InterruptedException {
        Round warm = warmUp(pair, iterations);
        List<Round> rounds =
                iterations != null ? List.of(pair.play(iterations)) : playFor(pair, warm, duration.toNanos());
        Round timed = rounds.stream().reduce(Round.NONE, Round::then);
        Histogram latencies = plan.workload() == Workload.LATENCY ? sample(pair, timed.iterations()) : null;
        return new Result(plan, timed, rounds, latencies, pair.takePaths());
    }

    static List<Round> playFor(Pair pair, Round last, long nanos) throws IOException, InterruptedException {
        List<Round> rounds = new ArrayList<>();
        long elapsed = 0;
        do {
            last = pair.play(last.iterationsFor(Math.min(2 * ROUND_NANOS, nanos - elapsed)));
            rounds.add(last);
            elapsed += last.nanos();
        } while (elapsed < nanos);
        return rounds;
    }

    private static Round warmUp(Pair pair, @Nullable Long iterations) throws IOException, InterruptedException {
        Round last = pair.play(1);
        long elapsed = last.nanos();
        long played = 1;
        for (int quiet = 0;
                elapsed < LEAST_WARM_UP_NANOS
                        || (quiet < QUIET_ROUNDS
                                && elapsed < MOST_WARM_UP_NANOS
                                && (iterations == null || played / MOST_WARM_UP_RUNS < iterations)); ) {
            Round next = pair.play(last.iterationsFor(ROUND_NANOS));
            quiet = next.isQuietAfter(last) ? quiet + 1 : 0;
            elapsed += next.nanos();
            played += next.iterations();
            last = next;
        }
        return last;
    }

    /** The round-trip times of a pass of its own, so that the clock does not slow the mean. */
    private static Histogram sample(Pair pair, long iterations) throws IOException, InterruptedException {
        Histogram histogram = new Histogram(Duration.ofHours(1).toNanos(), 3);
        LongConsumer record = histogram::recordValue;
        for (int pass = 0; pass < 2; pass++) { // the first warms this loop up
            histogram.reset();
            pair.sample(Math.min(iterations, MOST_SAMPLES), record);
        }
        return histogram;
    }
}
