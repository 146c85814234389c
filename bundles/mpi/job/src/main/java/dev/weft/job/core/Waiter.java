package dev.weft.job.core;

import dev.weft.api.FabricException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes progress on all lanes, and decides what a wait does with the processor. */
final class Waiter {
    /** About half a millisecond of polls. */
    private static final int SPINS = 20_000;

    /** Threads may outnumber cores where ranks do not. */
    private static final int SPINS_AMONG_THREADS = 200;

    private static final int YIELDS = 100_000;
    private static final Duration SLEEP = Duration.ofMillis(1);
    private static final long NAP_NANOS = 50_000;

    private final Lane[] lanes;
    private final Lane first;
    private final boolean threadSafe;
    private int spins;

    Waiter(Lane[] lanes, boolean threadSafe) {
        this.lanes = lanes;
        this.threadSafe = threadSafe;
        first = lanes[0];
    }

    /** Until this is called, every idle round yields. */
    void haveOwnCore() {
        spins = threadSafe ? SPINS_AMONG_THREADS : SPINS;
    }

    int progress() {
        int work = first.progress();
        for (int i = 1; i < lanes.length; i++) {
            work += lanes[i].progress();
        }
        return work;
    }

    int pause(int idle) {
        if (progress() > 0) {
            return 0;
        }
        return idle < spins ? idle + 1 : rest(idle);
    }

    void until(BooleanSupplier condition) {
        for (int idle = 0; !condition.getAsBoolean(); ) {
            idle = pause(idle);
        }
    }

    /** Waits for an operation, releases it and returns its error. */
    @Nullable
    FabricException outcome(Op op) {
        until(op::isDone);
        FabricException error = op.error;
        op.release();
        return error;
    }

    /** Makes progress while another thread does something that blocks. */
    void during(Runnable blocking) {
        CompletableFuture<Void> done = CompletableFuture.runAsync(
                blocking,
                task -> Thread.ofPlatform().name("weft-job-barrier").daemon().start(task));
        while (!done.isDone()) {
            if (progress() == 0) {
                sleep();
            }
        }
        if (done.isCompletedExceptionally()) {
            throw done.exceptionNow() instanceof RuntimeException e
                    ? e
                    : new IllegalStateException(done.exceptionNow());
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // the rank that is waited for may need this core
    private int rest(int idle) {
        if (idle < spins + YIELDS) {
            Thread.yield();
            return idle + 1;
        }
        return sleep() > 0 ? 0 : idle;
    }

    /** A lone queue wakes its one sleeper when anything comes. Several queues or threads take short naps instead. */
    private int sleep() {
        if (threadSafe || lanes.length > 1) {
            LockSupport.parkNanos(NAP_NANOS);
            return 0;
        }
        try {
            return first.queue.await(first, SLEEP);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return 0;
        }
    }
}
