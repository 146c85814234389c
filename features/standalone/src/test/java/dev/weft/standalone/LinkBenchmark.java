package dev.weft.standalone;

import dev.weft.api.AddressVector;
import dev.weft.api.CompletionHandler;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.embed.Weft;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Times the pause that a planned change of path causes: the longest round trip while one side's shm is uninstalled, and
 * while it is installed again. Run it with {@code ./weft java} and this file.
 */
final class LinkBenchmark {
    private static final int CHANGES = 10;
    private static final Duration SETTLING = Duration.ofMillis(400);

    private final byte[] bytes = new byte[8];
    private final CompletionHandler check = done -> {
        if (done.error() != null) {
            throw done.error();
        }
    };

    private record Side(Endpoint endpoint, AddressVector peers, CompletionQueue queue) {
        static Side on(Weft weft) {
            Offer offer = weft.registry()
                    .offers(Hints.builder()
                            .provider("ofi_link")
                            .localHost("127.0.0.1")
                            .threading(Threading.DOMAIN)
                            .progress(Progress.MANUAL)
                            .build())
                    .getFirst();
            Domain domain = weft.registry().openFabric(offer).openDomain(offer);
            AddressVector peers = domain.openAddressVector();
            CompletionQueue queue = domain.openCompletionQueue();
            return new Side(domain.openEndpoint(peers, queue), peers, queue);
        }
    }

    void main() throws InterruptedException {
        List<Path> shm = Weft.defaultBundles().stream()
                .filter(jar -> jar.getFileName().toString().startsWith("weft-shm-"))
                .toList();
        try (Weft here = Weft.start();
                Weft there = Weft.start()) {
            Side left = Side.on(here);
            Side right = Side.on(there);
            left.peers.insert(right.endpoint.address());
            right.peers.insert(left.endpoint.address());
            for (int round = 0; round < 5; round++) {
                longestWhile(left, right, () -> {});
            }
            IO.println("no change: %.1f ms".formatted(longestWhile(left, right, () -> {})));
            for (int change = 0; change < CHANGES; change++) {
                double away = longestWhile(left, right, () -> here.uninstall("dev.weft.shm"));
                double back = longestWhile(left, right, () -> here.install(shm));
                IO.println("to tcp: %.1f ms, back to shm: %.1f ms".formatted(away, back));
            }
        }
    }

    private double longestWhile(Side left, Side right, Runnable change) throws InterruptedException {
        Thread changer = Thread.ofPlatform().start(() -> {
            change.run();
            LockSupport.parkNanos(SETTLING.toNanos());
        });
        long longest = 0;
        for (long last = System.nanoTime(); changer.isAlive(); ) {
            pass(left, right);
            pass(right, left);
            long now = System.nanoTime();
            longest = Math.max(longest, now - last);
            last = now;
        }
        changer.join();
        return longest / 1e6;
    }

    private void pass(Side from, Side to) {
        to.endpoint.receiveTagged(bytes, 0, bytes.length, AddressVector.ANY, 1, 0, 0);
        from.endpoint.injectTagged(bytes, 0, bytes.length, 0, 1);
        do {
            from.queue.poll(check);
        } while (to.queue.poll(check) == 0);
    }
}
