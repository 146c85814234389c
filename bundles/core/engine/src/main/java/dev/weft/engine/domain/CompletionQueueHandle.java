package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.CompletionHandler;
import dev.weft.api.CompletionQueue;
import dev.weft.api.FabricException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A ring of completions that grows. They are added and claimed inside the gate, but handed over outside it, so that no
 * handler can hold up the domain. The reader's release of {@code reading} pairs with the next claim's acquire.
 */
final class CompletionQueueHandle extends Waitable<CompletionHandler> implements CompletionQueue {
    private static final VarHandle READING = Fields.handle(MethodHandles.lookup(), "reading", boolean.class);

    /** A reader wakes nobody when it finishes, so a thread that waits for its turn looks again this often. */
    private static final long TURN_NANOS = 1_000_000;

    private CompletionEntry[] entries = CompletionEntry.array(64);

    // oldest <= head <= claimed <= tail. Slots from `oldest` on are kept, since a reader may still be among them.
    private long oldest;
    private long head;
    private long claimed;
    private long tail;

    @SuppressWarnings("UnusedVariable") // through READING
    private boolean reading;

    CompletionQueueHandle(DomainHandle domain) {
        super(domain, "completion queue");
    }

    @Override
    public int poll(CompletionHandler handler, int limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("the limit is negative: " + limit);
        }
        return read(handler, limit, true);
    }

    @Override
    public int takeEnded(CompletionHandler handler) {
        return read(handler, Integer.MAX_VALUE, false);
    }

    private int read(CompletionHandler handler, int limit, boolean progress) {
        requireNonNull(handler, "handler");
        CompletionEntry[] claimedFrom;
        int count;
        gate.enter();
        try {
            checkOpen();
            if (progress) {
                scheduler.poll();
            } else {
                scheduler.pollRarely();
            }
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
        return waitFor(handler, timeout);
    }

    @Override
    int attempt(CompletionHandler handler) {
        return poll(handler);
    }

    @Override
    long longestSleep(CompletionHandler handler) {
        return (boolean) READING.getAcquire(this) ? TURN_NANOS : head != tail ? 0 : Long.MAX_VALUE;
    }

    boolean hasRoom() {
        return tail - claimed < BACKLOG_LIMIT;
    }

    void add(long context, int flags, long length, long tag, long data, long peer) {
        if (tail - oldest == entries.length) {
            makeRoom();
        }
        at(entries, tail++).set(context, flags, length, tag, data, peer);
        wake();
    }

    void annotateLast(
            long offset, long messageLength, @Nullable Address unknownSource, @Nullable FabricException error) {
        at(entries, tail - 1).annotate(offset, messageLength, unknownSource, error);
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
}
