package dev.weft.standalone;

import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/** Stops and starts providers at random, on a thread of its own, and always leaves one. */
final class Swapper implements AutoCloseable {
    private final AtomicInteger swaps = new AtomicInteger();
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Future<?> work;
    private volatile boolean closed;

    Swapper(Instance weft, long seed, int mostPauseMillis) {
        List<Bundle> bundles = Stream.of("shm", "tcp", "udp")
                .map(name -> weft.bundle("dev.weft." + name))
                .toList();
        Random random = new Random(seed);
        work = thread.submit(() -> {
            while (!closed) {
                Thread.sleep(random.nextInt(mostPauseMillis));
                Bundle bundle = bundles.get(random.nextInt(bundles.size()));
                if (bundle.getState() != Bundle.ACTIVE) {
                    bundle.start();
                    swaps.incrementAndGet();
                } else if (bundles.stream()
                                .filter(each -> each.getState() == Bundle.ACTIVE)
                                .count()
                        > 1) {
                    bundle.stop();
                    swaps.incrementAndGet();
                }
            }
            return null;
        });
    }

    int swaps() {
        return swaps.get();
    }

    @Override
    public void close() {
        closed = true;
        thread.close();
        if (work.state() == Future.State.FAILED) {
            throw new AssertionError(work.exceptionNow());
        }
    }
}
