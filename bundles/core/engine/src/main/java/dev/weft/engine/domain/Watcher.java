package dev.weft.engine.domain;

import static dev.weft.engine.domain.DomainScheduler.ARMED;
import static dev.weft.engine.domain.DomainScheduler.FLUSH_WANTED;
import static dev.weft.engine.domain.DomainScheduler.READY;
import static dev.weft.engine.domain.DomainScheduler.TICK_DUE;

import dev.weft.spi.Log;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Threads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.locks.LockSupport;

/**
 * A domain's one background thread. It keeps the clock and watches the channels. When there is work and the program is
 * not polling, it wakes a thread that waits or, if there are none and progress is automatic, does the work itself.
 */
final class Watcher {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.DOMAIN);
    private static final long TICK_NANOS = Scheduler.TICK.toNanos();

    /** How often to look whether the program is still polling. */
    private static final long STANDBY_NANOS = 2_000_000;

    /** A flush waits for at most two of these. */
    private static final long BRISK_NANOS = 400_000;

    /** Naps stay short for this long after a flush request, so that the next one need not wake this thread. */
    private static final long BRISK_SPELL_NANOS = 10_000_000;

    private final DomainScheduler scheduler;
    private final Gate gate;
    private final WatchedChannels channels;
    private final Sleepers sleepers;
    private final boolean automatic;
    private final Thread thread = Threads.named("weft").newThread(this::run);

    private volatile boolean running = true;
    private volatile boolean brisk;
    private long nextTick = System.nanoTime() + TICK_NANOS;
    private long briskUntil = System.nanoTime();
    private int pollsSeen;
    private int selectionsSeen;
    private int flushRequestsSeen;

    Watcher(DomainScheduler scheduler, Gate gate, WatchedChannels channels, Sleepers sleepers, boolean automatic) {
        this.scheduler = scheduler;
        this.gate = gate;
        this.channels = channels;
        this.sleepers = sleepers;
        this.automatic = automatic;
    }

    void start(String name) {
        thread.setName(name);

        thread.start();
    }

    void stop() {
        running = false;
        wake();
        try {
            thread.join();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends a nap outside the selector. */
    void unpark() {
        if (!isCurrent()) {
            LockSupport.unpark(thread);
        }
    }

    void disarmed() {
        if (isOnCall()) {
            wake();
        }
    }

    void flushRequested() {
        if (!brisk) {
            wake();
        }
    }

    void wake() {
        if (!isCurrent()) {
            channels.wake();
            LockSupport.unpark(thread);
        }
    }

    private boolean isCurrent() {
        return thread.equals(Thread.currentThread());
    }

    /** Whether anyone relies on this thread to get work done. */
    private boolean isOnCall() {
        return automatic || !sleepers.isEmpty();
    }

    private void run() {
        for (channels.acknowledgeWake(); running; channels.acknowledgeWake()) {
            try {
                look();
                nap();
            } catch (RuntimeException | VirtualMachineError e) {
                survive(e);
            }
        }
    }

    /** Without this thread the domain would be deaf, so it outlasts even a full heap. */
    private void survive(Throwable failure) {
        try {
            if (running) {
                LockSupport.parkNanos(TICK_NANOS);
                LOG.log(Level.ERROR, "background progress failed", failure);
            }
        } catch (OutOfMemoryError _) {
            // There is no room even to say so.
        }
    }

    private void look() {
        if (System.nanoTime() - nextTick >= 0) {
            nextTick = System.nanoTime() + TICK_NANOS;
            if (!isOnCall() && scheduler.needsUpkeep()) {
                gate.visit(scheduler::upkeep);
            }
            scheduler.raise(TICK_DUE);
        }
        if (scheduler.untilAlarm(System.nanoTime()) == 0) {
            scheduler.raise(DomainScheduler.ALARM);
        }
        boolean polled = scheduler.polls != pollsSeen;
        pollsSeen = scheduler.polls;
        int signals = scheduler.signals();
        if ((signals & ARMED) != 0 ? (signals & (READY | TICK_DUE | DomainScheduler.ALARM)) == 0 : polled) {
            return;
        }
        if (!sleepers.isEmpty()) {
            sleepers.wakeOne();
        } else if (automatic) {
            workUntilIdle();
        } else if ((signals & FLUSH_WANTED) != 0) {
            gate.visit(scheduler::flush);
        }
    }

    private void workUntilIdle() {
        long spinUntil = System.nanoTime();
        long selectAt = spinUntil + STANDBY_NANOS;
        while (running && scheduler.polls == pollsSeen) {
            gate.enter();
            try {
                long now = System.nanoTime();
                if (now - selectAt >= 0) {
                    selectAt = now + STANDBY_NANOS;
                    scheduler.raise(READY); // nobody watches the channels meanwhile
                }
                if (now - nextTick >= 0) {
                    return;
                } else if (scheduler.progress()) {
                    spinUntil = System.nanoTime() + DomainScheduler.SPIN_NANOS;
                } else if (now - spinUntil >= 0 && scheduler.arm()) {
                    return;
                }
            } finally {
                gate.exit();
            }
        }
    }

    private void nap() {
        long now = System.nanoTime();
        if (scheduler.flushRequests != flushRequestsSeen) {
            flushRequestsSeen = scheduler.flushRequests;
            briskUntil = now + BRISK_SPELL_NANOS;
        }
        brisk = now - briskUntil < 0 && (scheduler.signals() & ARMED) == 0;
        // Read after that store: a request that saw brisk set, and so woke nobody, must be seen here.
        int signals = scheduler.signals();
        boolean armed = (signals & ARMED) != 0;
        boolean unserved = (signals & READY) != 0;
        boolean programSelects = !armed && scheduler.selections != selectionsSeen;
        selectionsSeen = scheduler.selections;

        long nanos = Math.clamp(nextTick - now, 0, scheduler.untilAlarm(now));
        boolean flushing = brisk || (signals & FLUSH_WANTED) != 0;
        if (flushing) {
            nanos = Math.min(nanos, BRISK_NANOS);
        } else if ((!armed || unserved) && isOnCall()) {
            nanos = Math.min(nanos, STANDBY_NANOS);
        }

        if (unserved || programSelects || flushing) {
            LockSupport.parkNanos(nanos); // the selector would return at once, or cannot time so short a nap
            nanos = 0;
        }
        if (!unserved && !programSelects && channels.await(nanos)) {
            scheduler.raise(READY);
        }
    }
}
