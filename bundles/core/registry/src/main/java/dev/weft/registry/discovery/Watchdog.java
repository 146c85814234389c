package dev.weft.registry.discovery;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.Log;
import dev.weft.spi.Threads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs work that calls plugins on a thread of its own, so that one that hangs can be left behind. The work is then
 * started again without that plugin, which costs one hand-over in the usual case however many plugins there are.
 */
public final class Watchdog implements AutoCloseable {
    /** With this many calls stuck in it, a plugin is not asked anything more. */
    private static final int MOST_STUCK = 4;

    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    /** A plugin is known by the id of its service, or by any other number that differs from all those. */
    private record Call(long plugin, Object subject, Thread thread, long start) {}

    private final Set<Call> stuck = ConcurrentHashMap.newKeySet();
    private final ExecutorService workers = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), Threads.named("weft-discovery"));

    /**
     * Does the work, perhaps more than once.
     *
     * @param subject what could make a sound plugin slow, such as a host to look up. A plugin that is stuck on the same
     *     subject is skipped at once.
     * @param patience how long each call may take
     */
    public <T> T run(Object subject, Duration patience, Function<Calls, T> work) {
        for (Set<Long> skipped = Set.of(); ; ) {
            Attempt attempt = new Attempt(subject, patience, skipped);
            CompletableFuture<T> result = CompletableFuture.supplyAsync(() -> work.apply(attempt), workers);
            Call overdue = attempt.await(result);
            if (overdue == null) {
                try {
                    return result.join();
                } catch (CompletionException e) {
                    throw e.getCause() instanceof RuntimeException thrown ? thrown : e;
                }
            }
            skipped =
                    Stream.concat(skipped.stream(), Stream.of(overdue.plugin())).collect(Collectors.toSet());
        }
    }

    /** Interrupts the calls that are stuck in a plugin that has gone, since they keep its classes alive. */
    public void release(long plugin) {
        stuck.stream()
                .filter(call -> call.plugin() == plugin)
                .forEach(call -> call.thread().interrupt());
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    private final class Attempt implements Calls {
        private final Object subject;
        private final Duration patience;
        private final Set<Long> skipped;
        private @Nullable Call current;
        private boolean abandoned;

        Attempt(Object subject, Duration patience, Set<Long> skipped) {
            this.subject = subject;
            this.patience = patience;
            this.skipped = skipped;
        }

        @Override
        public <T> T into(long plugin, Supplier<T> call) {
            List<Call> earlier =
                    stuck.stream().filter(each -> each.plugin() == plugin).toList();
            if (skipped.contains(plugin)
                    || earlier.size() >= MOST_STUCK
                    || earlier.stream().anyMatch(each -> each.subject().equals(subject))) {
                throw new FabricException(
                        ErrorCode.TIMED_OUT, "it did not answer within " + patience.toMillis() + " ms");
            }
            Call begun = begin(plugin);
            try {
                return call.get();
            } catch (FabricException e) {
                throw e;
            } catch (Throwable e) { // whatever a plugin throws, the others must be heard
                LOG.log(Level.DEBUG, "a provider failed", new FabricException(ErrorCode.IO, e.toString(), e));
                throw new FabricException(ErrorCode.IO, "it failed with " + e);
            } finally {
                end(begun);
            }
        }

        /** Waits for the result, or returns the call that has taken too long. An interrupt is kept for the caller. */
        @Nullable
        Call await(CompletableFuture<?> result) {
            boolean interrupted = false;
            try {
                for (long nanos = patience.toNanos(); !result.isDone(); ) {
                    try {
                        result.get(nanos, TimeUnit.NANOSECONDS);
                    } catch (InterruptedException _) {
                        interrupted = true;
                    } catch (ExecutionException | TimeoutException _) {
                        // The loop finds out which.
                    }
                    synchronized (this) {
                        nanos = patience.toNanos() - (current == null ? 0 : System.nanoTime() - current.start());
                        if (current != null && nanos <= 0) {
                            abandoned = true;
                            stuck.add(current);
                            return current;
                        }
                    }
                }
                return null;
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        private synchronized Call begin(long plugin) {
            if (abandoned) {
                throw new CancellationException();
            }
            current = new Call(plugin, subject, Thread.currentThread(), System.nanoTime());
            return current;
        }

        private synchronized void end(Call call) {
            current = null;
            stuck.remove(call);
        }
    }
}
