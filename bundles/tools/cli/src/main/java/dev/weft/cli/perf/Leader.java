package dev.weft.cli.perf;

import dev.weft.api.Progress;
import dev.weft.api.Registry;
import dev.weft.api.Threading;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The side that decides what runs, and for how long, and keeps the time. */
final class Leader {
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

    Result measure(Plan plan, @Nullable Long iterations, Duration duration) throws IOException, InterruptedException {
        try (Session session = new Session(registry, plan, control)) {
            Timing.Pair pair = start(plan, session);
            try (Affinity _ = Affinity.pin(0)) {
                Result result = Timing.measure(plan, pair, iterations, duration);
                control.send(Control.Verb.END);
                return result;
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
                        Timing.Pair pair = start(plan, session);
                        Timing.playFor(pair, pair.play(1), Timing.ROUND_NANOS);
                        control.send(Control.Verb.END);
                    }
                }
            }
        }
    }

    void finish() throws IOException {
        control.send(Control.Verb.QUIT);
    }

    private Timing.Pair start(Plan plan, Session session) throws IOException, InterruptedException {
        control.send(Control.Verb.PLAN, plan.encode());
        Player player = session.join(control, true);
        return new Timing.Pair() {
            @Override
            public Round play(long iterations) throws IOException, InterruptedException {
                control.send(Control.Verb.PLAY, iterations);
                return Round.play(player::play, iterations).withOtherSide(control.expect(Control.Verb.PLAYED));
            }

            @Override
            public void sample(long iterations, LongConsumer nanos) throws IOException, InterruptedException {
                control.send(Control.Verb.PLAY, iterations);
                player.sample(iterations, nanos);
                control.expect(Control.Verb.PLAYED);
            }

            @Override
            public List<String> takePaths() {
                return session.takePaths();
            }
        };
    }
}
