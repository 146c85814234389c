package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.CompletionHandler;
import dev.weft.api.CompletionQueue;
import dev.weft.api.FabricException;
import dev.weft.spi.CompletionSink;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A ring of completions that grows. They are added and claimed inside the gate, but handed over outside it, so that no
 * handler can hold up the domain. The reader's release of {@code reading} pairs with the next claim's acquire.
 */
final class CompletionQueueHandle implements CompletionQueue, CompletionSink {
    private static final VarHandle READING = Fields.handle(MethodHandles.lookup(), "reading", boolean.class);

    /** A reader wakes nobody when it finishes, so a thread that waits for its turn looks again this often. */
    private static final long TURN_NANOS = 1_000_000;

    private final DomainHandle domain;
    private final Gate gate;
    private final DomainScheduler scheduler;
    private final AtomicInteger signals = new AtomicInteger();
    private volatile int signalsHeard;

    private CompletionEntry[] entries = CompletionEntry.array(64);

    // oldest <= head <= claimed <= tail. Slots from `oldest` on are kept, since a reader may still be among them.
    private long oldest;
    private long head;
    private long claimed;
    private long tail;

    @SuppressWarnings("UnusedVariable") // through READING
    private boolean reading;

    private boolean awaited;
    private boolean closed;

    /** Why a wait would be in vain: the last endpoint that used this queue was revoked. */
    private @Nullable String abandoned;

    CompletionQueueHandle(DomainHandle domain) {
        this.domain = domain;
        gate = domain.gate();
        scheduler = domain.scheduler();
    }

    @Override
    public int poll(CompletionHandler handler, int limit) {
        requireNonNull(handler, "handler");
        if (limit < 0) {
            throw new IllegalArgumentException("the limit is negative: " + limit);
        }
        CompletionEntry[] claimedFrom;
        int count;
        gate.enter();
        try {
            checkOpen();
            scheduler.poll();
            if ((boolean) READING.getAcquire(this) || head == tail) {
                return 0;
            }
            count = (int) Math.min(limit, tail - head);
            oldest = head;
            claimed = head + count;
            claimedFrom = entries;
            READING.set(this, true);
        } finally {
            gate.exit();
        }
        return handOver(claimedFrom, count, handler);
    }

    @Override
    public int await(CompletionHandler handler, Duration timeout) throws InterruptedException {
        long patience = TimeUnit.NANOSECONDS.convert(timeout);
        long start = System.nanoTime();
        long lastWork = start;
        int signalsBefore = signalsHeard;
        while (true) {
            int busyRounds = scheduler.busyRounds;
            int count = poll(handler);
            if (signals.get() != signalsBefore) {
                signalsHeard = signals.get();
                return count;
            } else if (count > 0) {
                return count;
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
                sleep(patience - (now - start), signalsBefore);
            }
        }
    }

    @Override
    public void signal() {
        signals.incrementAndGet();
        scheduler.sleepers().wake();
    }

    @Override
    public void close() {
        gate.visit(() -> {
            domain.release(this, "completion queue");
            markClosed();
        });
    }

    /** Whether a new operation may be accepted. */
    boolean hasRoom() {
        return tail - claimed < BACKLOG_LIMIT;
    }

    @Override
    public void add(long context, int flags, long length, long tag, long data, long peer) {
        if (tail - oldest == entries.length) {
            makeRoom();
        }
        at(entries, tail++).set(context, flags, length, tag, data, peer);
        if (awaited) {
            awaited = false;
            scheduler.sleepers().wake();
        }
    }

    @Override
    public void annotate(long messageLength, @Nullable Address unknownSource, @Nullable FabricException error) {
        at(entries, tail - 1).annotate(messageLength, unknownSource, error);
    }

    void setAbandoned(@Nullable String reason) {
        abandoned = reason;
        scheduler.sleepers().wake();
    }

    void markClosed() {
        closed = true;
        scheduler.sleepers().wake();
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the completion queue is closed");
        }
    }

    private static CompletionEntry at(CompletionEntry[] ring, long position) {
        return ring[(int) position & (ring.length - 1)];
    }

    private int handOver(CompletionEntry[] from, int count, CompletionHandler handler) {
        long position = head;
        long end = position + count;
        try {
            while (position < end) {
                at(from, position++).showTo(handler);
            }
        } finally {
            head = position;
            READING.setRelease(this, false);
        }
        return count;
    }

    private void makeRoom() {
        if (!(boolean) READING.getAcquire(this)) {
            oldest = head;
        }
        if (tail - oldest == entries.length) {
            CompletionEntry[] larger = CompletionEntry.array(2 * entries.length);
            for (long position = oldest; position < tail; position++) {
                larger[(int) position & (larger.length - 1)] = at(entries, position);
            }
            entries = larger;
        }
    }

    private void sleep(long nanos, int signalsBefore) {
        gate.enter();
        try {
            checkOpen();
            if ((boolean) READING.getAcquire(this)) {
                nanos = Math.min(nanos, TURN_NANOS);
            } else if (head != tail) {
                return;
            } else if (abandoned != null) {
                throw new IllegalStateException(abandoned);
            } else {
                domain.checkUsable();
            }
            if (!scheduler.arm()) {
                return;
            }
            awaited = true;
            scheduler.sleepers().add();
        } finally {
            gate.exit();
        }
        // What the watcher or a signal did before this thread was listed woke nobody.
        if (signals.get() == signalsBefore && scheduler.signals() == DomainScheduler.ARMED) {
            LockSupport.parkNanos(this, nanos);
        }
        scheduler.sleepers().remove();
    }
}
