package dev.weft.engine.domain;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A queue or counter that threads can sleep on. They make progress while there is work, and then park.
 *
 * @param <G> what a waiter wants
 */
abstract class Waitable<G> {
    final DomainHandle domain;
    final Gate gate;
    final DomainScheduler scheduler;

    private final String kind;
    private final AtomicInteger signals = new AtomicInteger();
    private volatile int signalsHeard;
    private boolean awaited;
    private boolean closed;

    /** Why a wait would be in vain: the last endpoint that used this was revoked. */
    private @Nullable String abandoned;

    Waitable(DomainHandle domain, String kind) {
        this.domain = domain;
        this.kind = kind;
        gate = domain.gate();
        scheduler = domain.scheduler();
    }

    /** Makes progress, and returns other than 0 if that ends the wait. */
    abstract int attempt(G goal);

    /** Inside the gate: how long a waiter may sleep, which is 0 if an attempt would succeed. */
    abstract long longestSleep(G goal);

    /** Returns what the last attempt did. */
    final int waitFor(G goal, Duration timeout) throws InterruptedException {
        long patience = TimeUnit.NANOSECONDS.convert(timeout);
        long start = System.nanoTime();
        long lastWork = start;
        int signalsBefore = signalsHeard;
        while (true) {
            int busyRounds = scheduler.busyRounds;
            int outcome = attempt(goal);
            if (signals.get() != signalsBefore) {
                signalsHeard = signals.get();
                return outcome;
            } else if (outcome != 0) {
                return outcome;
            }
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            long now = System.nanoTime();
            if (now - start >= patience) {
                return 0;
            } else if (scheduler.busyRounds != busyRounds) {
                lastWork = now;
            } else if (now - lastWork >= DomainScheduler.SPIN_NANOS) {
                sleep(goal, patience - (now - start), signalsBefore);
            }
        }
    }

    public final void signal() {
        signals.incrementAndGet();
        scheduler.sleepers().wake();
    }

    public final void close() {
        gate.visit(() -> {
            domain.release(this, kind);
            markClosed();
        });
    }

    /** Called inside the gate when there is news. */
    final void wake() {
        if (awaited) {
            awaited = false;
            scheduler.sleepers().wake();
        }
    }

    final void setAbandoned(@Nullable String reason) {
        abandoned = reason;
        scheduler.sleepers().wake();
    }

    final void markClosed() {
        closed = true;
        scheduler.sleepers().wake();
    }

    final void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the " + kind + " is closed");
        }
    }

    private void sleep(G goal, long most, int signalsBefore) {
        long nanos;
        gate.enter();
        try {
            checkOpen();
            nanos = longestSleep(goal);
            if (nanos == Long.MAX_VALUE) {
                checkNotInVain();
            }
            // Arming makes progress too.
            if (nanos == 0 || !scheduler.arm() || longestSleep(goal) == 0) {
                return;
            }
            awaited = true;
            scheduler.sleepers().add();
        } finally {
            gate.exit();
        }
        // What the watcher or a signal did before this thread was listed woke nobody.
        if (signals.get() == signalsBefore && scheduler.signals() == DomainScheduler.ARMED) {
            LockSupport.parkNanos(this, Math.min(nanos, most));
        }
        scheduler.sleepers().remove();
    }

    private void checkNotInVain() {
        if (abandoned != null) {
            throw new IllegalStateException(abandoned);
        }
        domain.checkUsable();
    }
}
