package dev.weft.ucx;

import dev.weft.engine.Slab;
import dev.weft.spi.Threads;
import java.util.concurrent.locks.LockSupport;

/**
 * The end of a worker. UCX tells a peer on shared memory only of the death of a process, so the worker stays until each
 * peer has been sent its GOODBYE. If one is too far behind for that, a thread of its own finishes the job.
 */
final class Farewell implements Inbox.Reader {
    private static final long BRIEF_NANOS = 5_000_000;
    private static final long SHORTEST_NAP_NANOS = 50_000;
    private static final long LONGEST_NAP_NANOS = 20_000_000;

    /** Bounds the reading of what peers still send. */
    private static final int MOST_ROUNDS = 1024;

    private final Worker worker;
    private final Partings partings;

    private final Callers callers;

    Farewell(Worker worker, Partings partings, Callers callers) {
        this.callers = callers;
        this.worker = worker;
        this.partings = partings;
    }

    void bid() {
        if (!finishWithin(BRIEF_NANOS)) {
            Threads.named("weft-ucx-farewell")
                    .newThread(() -> finishWithin(Long.MAX_VALUE))
                    .start();
        }
    }

    @Override
    public void onFrame(Slab bytes, int at, int length) {
        Greeting greeting = length >= Long.BYTES && Frame.kind(bytes.get(at)) >= Frame.HELLO
                ? callers.hear(bytes, at, length)
                : null;
        if (greeting != null && greeting.kind() == Frame.HELLO) {
            partings.refuse(greeting);
        } else if (greeting != null) {
            partings.onGoodbye(greeting);
        }
    }

    @Override
    public void onFailure(long endpoint, int status) {
        partings.onFailure(endpoint, status);
    }

    private boolean finishWithin(long nanos) {
        long start = System.nanoTime();
        for (long spent = 0; spent < nanos; spent = System.nanoTime() - start) {
            int rounds = 0;
            while (partings.progress() + worker.progress(this) > 0 && rounds < MOST_ROUNDS) {
                rounds++;
            }
            callers.forgetSilent();
            if (partings.isEmpty() && callers.isEmpty()) {
                worker.close();
                return true;
            }
            LockSupport.parkNanos(Math.clamp(spent / 8, SHORTEST_NAP_NANOS, LONGEST_NAP_NANOS));
        }
        return false;
    }
}
