package dev.weft.perf;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Subscription;
import dev.weft.spi.Threads;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Ends intervals, so that no message need read the clock. It has a thread only while the hook is on some endpoint. */
final class Ticker {
    private @Nullable ScheduledThreadPoolExecutor timer;
    private int subscribers;

    /** The subscription must be closed once. */
    synchronized Subscription every(long millis, Runnable action) {
        if (timer == null) {
            timer = new ScheduledThreadPoolExecutor(1, Threads.named("weft-perf"));
            timer.setRemoveOnCancelPolicy(true);
        }
        Future<?> ticks = timer.scheduleWithFixedDelay(action, millis, millis, TimeUnit.MILLISECONDS);
        subscribers++;
        return () -> end(ticks);
    }

    private synchronized void end(Future<?> ticks) {
        ticks.cancel(false);
        if (--subscribers == 0) {
            requireNonNull(timer).shutdown();
            timer = null;
        }
    }
}
