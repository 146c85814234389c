package dev.weft.standalone;

import dev.weft.api.AddressVector;
import dev.weft.api.CompletionHandler;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.Flags;
import dev.weft.api.Hints;
import dev.weft.api.HookTarget;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.embed.Weft;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Times what hooks add to an 8-byte shm stream, in one run. One thread plays both sides, so the time of a message is the
 * sum of what its sender and its receiver spend, and does not depend on where the cores are.
 */
final class HookBenchmark {
    private static final int WINDOW = 64;
    private static final int WINDOWS_PER_ROUND = 5000;
    private static final long NANOS_PER_CASE = 2_000_000_000;

    private final MemorySegment buffer = Arena.ofAuto().allocate(8 * WINDOW);
    private long completed;
    private final CompletionHandler counter = _ -> completed++;
    private final CompletionQueue queue;
    private final Endpoint sender;
    private final Endpoint receiver;
    private final long peer;

    private HookBenchmark(Domain domain) {
        AddressVector peers = domain.openAddressVector();
        queue = domain.openCompletionQueue();
        EndpointOptions options = EndpointOptions.on(queue).peers(peers).build();
        sender = domain.openEndpoint(options);
        receiver = domain.openEndpoint(options);
        peers.insert(sender.address());
        peer = peers.insert(receiver.address());
    }

    /** The arguments are the hooks to try, one after another. */
    public static void main(String[] hooks) {
        try (Weft weft = Weft.start()) {
            Offer offer = weft.registry()
                    .offers(Hints.builder()
                            .provider("shm")
                            .threading(Threading.DOMAIN)
                            .progress(Progress.MANUAL)
                            .build())
                    .getFirst();
            HookBenchmark benchmark =
                    new HookBenchmark(weft.registry().openFabric(offer).openDomain(offer));
            double never = benchmark.report("never a hook", Double.NaN);
            for (String hook : hooks) {
                long start = System.nanoTime();
                weft.monitor().addHook(hook, HookTarget.ALL);
                System.out.printf("%s attached in %.1f ms%n", hook, (System.nanoTime() - start) / 1e6);
                benchmark.report(hook, never);
                weft.monitor().removeHook(hook, HookTarget.ALL);
                benchmark.report("after " + hook, never);
            }
        }
    }

    /** Takes the fastest round, which is one that the JIT and the host have left alone. */
    private double report(String name, double never) {
        double best = Double.MAX_VALUE;
        for (long begin = System.nanoTime(); System.nanoTime() - begin < NANOS_PER_CASE; ) {
            long start = System.nanoTime();
            for (int i = 0; i < WINDOWS_PER_ROUND; i++) {
                playWindow();
            }
            best = Math.min(best, (System.nanoTime() - start) / (double) (WINDOWS_PER_ROUND * WINDOW));
        }
        System.out.printf(
                "%-16s %6.1f ns a message, %.2f times the first%n", name, best, Double.isNaN(never) ? 1 : best / never);
        return best;
    }

    private void playWindow() {
        long goal = completed + WINDOW;
        for (int i = 0; i < WINDOW; i++) {
            receiver.receiveTagged(buffer, 8L * i, 8, AddressVector.ANY, 1, 0, i);
        }
        for (int i = 0; i < WINDOW; i++) {
            sender.send(buffer, 0, 8, peer, 1, 0, Flags.TAGGED | Flags.INJECT, 0);
        }
        while (completed != goal) {
            queue.poll(counter);
        }
    }
}
