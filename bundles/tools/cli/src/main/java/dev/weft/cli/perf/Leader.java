package dev.weft.cli.perf;

import dev.weft.api.Progress;
import dev.weft.api.Registry;
import dev.weft.api.Threading;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The side that decides what runs, and for how long, and keeps the time. */
final class Leader {
    private static final long ROUND_NANOS = 50_000_000;
    private static final long LEAST_WARM_UP_NANOS = 500_000_000;
    private static final long MOST_WARM_UP_NANOS = 12_000_000_000L;

    /** The JIT has settled when both sides' compilers have rested for this many rounds. */
    private static final int QUIET_ROUNDS = 6;

    private static final long MOST_SAMPLES = 200_000;
    private static final List<Long> WARMING_SIZES = List.of(1L, 8L, 100L, 5000L, 100_000L);

    private final Registry registry;
    private final Control control;

    Leader(Registry registry, Control control) {
        this.registry = registry;
        this.control = control;
    }

    /** Throws at once what measuring this plan would throw later. */
    void checkOffered(Plan plan) {
        registry.offers(plan.hints(control.localHost()));
    }

    /** Times these iterations or, without a count, as many as fit in the duration. */
    Result measure(Plan plan, @Nullable Long iterations, Duration duration) throws IOException, InterruptedException {
        try (Session session = new Session(registry, plan, control)) {
            Player player = start(plan, session);
            try (Affinity _ = Affinity.pin(0)) {
                Round warm = warmUp(player);
                List<Round> rounds = iterations != null
                        ? List.of(play(player, iterations))
                        : playFor(player, warm, duration.toNanos());
                Round timed = rounds.stream().reduce(Round.NONE, Round::then);
                Histogram latencies = plan.workload() == Workload.LATENCY ? sample(player, timed.iterations()) : null;
                List<String> paths = session.takePaths();
                control.send(Control.Verb.END);
                return new Result(plan, timed, rounds, latencies, paths);
            }
        }
    }

    /** Shows the JIT every provider, buffer kind and protocol, as a long-lived program would. */
    void warmEverything(List<String> providers, Threading threading, Progress progress)
            throws IOException, InterruptedException {
        for (long size : WARMING_SIZES) {
            for (BufferKind kind : BufferKind.values()) {
                for (String provider : providers) {
                    Plan plan = new Plan(provider, Workload.STREAM, size, kind, threading, progress, false);
                    try (Session session = new Session(registry, plan, control)) {
                        Player player = start(plan, session);
                        playFor(player, play(player, 1), ROUND_NANOS);
                        control.send(Control.Verb.END);
                    }
                }
            }
        }
    }

    void finish() throws IOException {
        control.send(Control.Verb.QUIT);
    }

    private Player start(Plan plan, Session session) throws IOException, InterruptedException {
        control.send(Control.Verb.PLAN, plan.encode());
        return session.join(control, true);
    }

    private Round warmUp(Player player) throws IOException, InterruptedException {
        Round last = play(player, 1);
        long elapsed = last.nanos();
        for (int quiet = 0; elapsed < MOST_WARM_UP_NANOS && (elapsed < LEAST_WARM_UP_NANOS || quiet < QUIET_ROUNDS); ) {
            Round next = play(player, last.iterationsFor(ROUND_NANOS));
            quiet = next.isQuietAfter(last) ? quiet + 1 : 0;
            elapsed += next.nanos();
            last = next;
        }
        return last;
    }

    private List<Round> playFor(Player player, Round last, long nanos) throws IOException, InterruptedException {
        List<Round> rounds = new ArrayList<>();
        long elapsed = 0;
        do {
            last = play(player, last.iterationsFor(Math.min(2 * ROUND_NANOS, nanos - elapsed)));
            rounds.add(last);
            elapsed += last.nanos();
        } while (elapsed < nanos);
        return rounds;
    }

    private Round play(Player player, long iterations) throws IOException, InterruptedException {
        control.send(Control.Verb.PLAY, iterations);
        Round own = Round.play(player, iterations);
        return own.withOtherSide(control.expect(Control.Verb.PLAYED));
    }

    /** The round-trip times of a pass of its own, so that the clock does not slow the mean. */
    private Histogram sample(Player player, long iterations) throws IOException, InterruptedException {
        Histogram histogram = new Histogram(Duration.ofHours(1).toNanos(), 3);
        LongConsumer record = histogram::recordValue;
        long count = Math.min(iterations, MOST_SAMPLES);
        for (int pass = 0; pass < 2; pass++) { // the first warms this loop up
            histogram.reset();
            control.send(Control.Verb.PLAY, count);
            player.sample(count, record);
            control.expect(Control.Verb.PLAYED);
        }
        return histogram;
    }
}
