package dev.weft.engine.domain;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets one thread at a time into a domain. It is not reentrant, and no code of the program runs inside it.
 *
 * <p>An ordinary gate is taken with one compare-and-set. An <em>owned</em> gate serves a program that promised to use
 * one thread at a time: that thread only stores {@code busy} and loads {@code stop}. A visitor stores {@code stop} and
 * loads {@code busy}, and the fence that this handshake needs on both sides comes from the visitor's membarrier.
 */
final class Gate {
    private static final VarHandle BUSY = Fields.handle(MethodHandles.lookup(), "busy", boolean.class);
    private static final int SPINS_BEFORE_NAP = 200;
    private static final long NAP_NANOS = 20_000;

    private final boolean owned;

    /** Orders those who wait. Its holder sets {@code stop}, so that a polling thread cannot starve it. */
    private final ReentrantLock queue = new ReentrantLock();

    @SuppressWarnings("UnusedVariable") // through BUSY
    private boolean busy;

    private volatile boolean stop;

    Gate(boolean owned) {
        this.owned = owned;
    }

    /** For the program's calls. */
    void enter() {
        if (owned) {
            BUSY.setOpaque(this, true);
            if (stop) {
                yieldToVisitor();
            }
        } else if (stop || !BUSY.compareAndSet(this, false, true)) {
            waitInLine();
        }
    }

    void exit() {
        BUSY.setRelease(this, false);
    }

    /** Runs an action of the program that is not worth keeping free of allocation. */
    <T> T call(Supplier<T> action) {
        enter();
        try {
            return action.get();
        } finally {
            exit();
        }
    }

    /** Runs an action from any thread. */
    void visit(Runnable action) {
        if (!owned) {
            enter();
            try {
                action.run();
            } finally {
                exit();
            }
            return;
        }
        queue.lock();
        try {
            stop = true;
            Membarrier.fenceAllThreads();
            for (int attempt = 0; (boolean) BUSY.getAcquire(this); attempt++) {
                pause(attempt);
            }
            action.run();
        } finally {
            stop = false;
            queue.unlock();
        }
    }

    private void yieldToVisitor() {
        exit();
        queue.lock();
        try {
            BUSY.setOpaque(this, true);
        } finally {
            queue.unlock();
        }
    }

    private void waitInLine() {
        queue.lock();
        try {
            stop = true;
            for (int attempt = 0; !BUSY.compareAndSet(this, false, true); attempt++) {
                pause(attempt);
            }
        } finally {
            stop = false;
            queue.unlock();
        }
    }

    private static void pause(int attempt) {
        if (attempt < SPINS_BEFORE_NAP) {
            Thread.onSpinWait();
        } else {
            LockSupport.parkNanos(NAP_NANOS); // the holder may need this very core
        }
    }
}
