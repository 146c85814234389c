package dev.weft.messenger;

import dev.weft.api.CompletionQueue;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides who reads the queue. A thread that waits does so itself if nobody else does, since handing a message over costs
 * far more than receiving it. The others park. The messenger's own thread takes its turn while there are futures, and
 * alone completes them, so that no caller runs another's code.
 */
final class Poller {
    /** How long completions that nobody waits for may lie, and the longest wait between two rounds of upkeep. */
    private static final long TICK_NANOS = 100_000_000;

    private static final long POST_TICK_NANOS = 1_000_000_000;
    private static final long NO_PROGRESS = -1;

    private final Post post;
    private final CompletionQueue queue;
    private final Thread own = Thread.ofPlatform()
            .name("weft-messenger")
            .daemon()
            .inheritInheritableThreadLocals(false)
            .unstarted(this::run);
    private final AtomicReference<@Nullable Thread> leader = new AtomicReference<>();
    private final SequencedSet<Thread> followers = new LinkedHashSet<>();
    private volatile boolean followed;
    private volatile boolean stopped;

    // Changed under the post's lock.
    private int promises;
    private volatile boolean anyPromised;
    private volatile boolean anyKept;
    private List<Runnable> kept = new ArrayList<>();

    Poller(Post post, CompletionQueue queue) {
        this.post = post;
        this.queue = queue;
    }

    void start() {
        own.setContextClassLoader(null);
        own.start();
    }

    void stop() {
        stopped = true;
        wake(own);
    }

    /** Waits briefly for the last futures. What depends on one may be waiting for this very thread. */
    void join() {
        try {
            var _ = own.equals(Thread.currentThread()) || own.join(Duration.ofSeconds(1));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    void expectPromise() {
        if (++promises == 1) {
            anyPromised = true;
            wake(own);
        }
    }

    void keepPromise(Runnable completion) {
        kept.add(completion);
        if (!anyKept) {
            anyKept = true;
            wake(own);
        }
        if (--promises == 0) {
            anyPromised = false;
        }
    }

    /** The thread stores itself as the leader before it looks at what this caller has stored. */
    void wake(Thread thread) {
        if (!thread.equals(Thread.currentThread())) {
            if (thread.equals(leader.get())) {
                queue.signal();
            }
            LockSupport.unpark(thread);
        }
    }

    /** Returns whether the call has ended in time. */
    boolean await(Call<?> call, long nanos) throws InterruptedException {
        return await(() -> call.ended, nanos);
    }

    /** The same, and keeps an interrupt for later. */
    boolean awaitUninterruptibly(Call<?> call, long nanos) {
        boolean interrupted = false;
        try {
            for (long start = System.nanoTime(); ; ) {
                try {
                    return await(call, nanos - (System.nanoTime() - start));
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Reads all that is in the queue, whoever else is reading. */
    void drain() {
        for (Thread self = Thread.currentThread(); !leader.compareAndSet(null, self); ) {
            stopped = true;
            queue.signal();
            LockSupport.parkNanos(TICK_NANOS / 1000);
        }
        try {
            poll(0);
        } finally {
            leader.set(null);
        }
    }

    private boolean await(BooleanSupplier done, long nanos) throws InterruptedException {
        if (done.getAsBoolean()) {
            return true;
        }
        Thread self = Thread.currentThread();
        boolean leading = leader.compareAndSet(null, self);
        boolean listed = false;
        try {
            if (leading) {
                poll(NO_PROGRESS); // progress would send each answer of a burst by itself
                if (!done.getAsBoolean()) {
                    poll(0); // what is there already needs no look at the clock
                }
            }
            for (long start = done.getAsBoolean() ? 0 : System.nanoTime(), left = nanos;
                    !done.getAsBoolean();
                    left = done.getAsBoolean() ? 0 : nanos - (System.nanoTime() - start)) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                } else if (left <= 0) {
                    return false;
                } else if (stopped) {
                    leading = resign(leading);
                    LockSupport.parkNanos(this, Math.min(left, TICK_NANOS));
                } else if (leading) {
                    poll(Math.min(left, TICK_NANOS));
                } else if (leader.compareAndSet(null, self)) {
                    leading = true;
                } else if (listed) {
                    LockSupport.parkNanos(this, left);
                } else {
                    listed = true;
                    setListed(self, true);
                }
            }
            return true;
        } finally {
            if (listed) {
                setListed(self, false);
            }
            resign(leading);
            if (followed && leader.get() == null) {
                wakeSuccessor();
            }
        }
    }

    /** Returns false. */
    private boolean resign(boolean leading) {
        if (leading) {
            leader.set(null);
        }
        return false;
    }

    private void poll(long nanos) {
        try {
            var _ = nanos == NO_PROGRESS
                    ? queue.takeEnded(post)
                    : nanos == 0 ? queue.poll(post) : queue.await(post, Duration.ofNanos(nanos));
            post.upkeep();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (IllegalStateException e) {
            post.shut(new FabricException(ErrorCode.CANCELLED, "the messenger has ended: " + e.getMessage()));
        }
    }

    private synchronized void setListed(Thread thread, boolean listed) {
        var _ = listed ? followers.add(thread) : followers.remove(thread);
        followed = !followers.isEmpty();
    }

    /** The newest is the least likely to leave soon. */
    private synchronized void wakeSuccessor() {
        if (!followers.isEmpty()) {
            LockSupport.unpark(followers.getLast());
        }
    }

    private void run() {
        for (long ticked = System.nanoTime(); !stopped || anyPromised || anyKept; ) {
            if (System.nanoTime() - ticked > POST_TICK_NANOS) {
                ticked = System.nanoTime();
                post.tick();
            }
            try {
                if (!anyPromised && !anyKept) {
                    LockSupport.parkNanos(this, TICK_NANOS);
                }
                await(() -> anyKept, anyPromised ? TICK_NANOS : 0);
            } catch (InterruptedException _) {
                // What depends on a future has interrupted this thread, which others still need.
            }
            takeKept().forEach(Runnable::run);
        }
    }

    private List<Runnable> takeKept() {
        if (!anyKept) {
            return List.of();
        }
        synchronized (post) {
            List<Runnable> taken = kept;
            kept = new ArrayList<>();
            anyKept = false;
            return taken;
        }
    }
}
