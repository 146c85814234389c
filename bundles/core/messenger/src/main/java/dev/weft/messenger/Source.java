package dev.weft.messenger;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Where messages come from: one {@link Peer}, or for a {@link Messenger}, any. A receive takes the oldest message with its
 * tag, or with {@link #ANY_TAG}, and messages go to the oldest receive that waits for them.
 *
 * <p>A timeout, an interrupt or a cancel ends only its own call, and loses no message. If it comes after a message has
 * matched, the call gets that message instead. Only a long one whose sender has stopped can take a while then: a receive
 * without a buffer gives up after a second, and leaves the message to a later receive; one with a buffer has to wait.
 *
 * <p>A message that is too long for its receive is dropped, and fails it with {@code TRUNCATED}. A receive from
 * one peer fails with {@code PEER_UNREACHABLE} when that has gone.
 *
 * <p>A {@link ByteBuffer} stands for its remaining bytes, and its position does not move. A segment to receive into must
 * not be confined to a thread.
 */
public abstract sealed class Source permits Messenger, Peer {
    public static final long ANY_TAG = -1;

    private final Receives receives;

    Source(Receives receives) {
        this.receives = receives;
    }

    /** Null for any. */
    abstract @Nullable Peer onlySender();

    /** Receives a message of any length up to {@link Messenger.Builder#largestMessage}. */
    public final Message receive(long tag, Duration timeout) throws InterruptedException, TimeoutException {
        return receives.await(onlySender(), tag, null, timeout);
    }

    public final Message receive(long tag, byte[] into, Duration timeout)
            throws InterruptedException, TimeoutException {
        return receives.await(onlySender(), tag, Bytes.of(into), timeout);
    }

    public final Message receive(long tag, ByteBuffer into, Duration timeout)
            throws InterruptedException, TimeoutException {
        return receives.await(onlySender(), tag, Bytes.of(into), timeout);
    }

    public final Message receive(long tag, MemorySegment into, Duration timeout)
            throws InterruptedException, TimeoutException {
        return receives.await(onlySender(), tag, Bytes.of(into), timeout);
    }

    /**
     * The same without waiting. {@code cancel} and {@code orTimeout} withdraw the receive, and have no effect once a message
     * has matched it. Call them on this future itself: on one that depends on it they withdraw nothing. The messenger's one thread completes the future, so what depends on it should not block.
     */
    public final CompletableFuture<Message> receiveAsync(long tag) {
        return receives.promise(onlySender(), tag, null);
    }

    public final CompletableFuture<Message> receiveAsync(long tag, byte[] into) {
        return receives.promise(onlySender(), tag, Bytes.of(into));
    }

    public final CompletableFuture<Message> receiveAsync(long tag, ByteBuffer into) {
        return receives.promise(onlySender(), tag, Bytes.of(into));
    }

    public final CompletableFuture<Message> receiveAsync(long tag, MemorySegment into) {
        return receives.promise(onlySender(), tag, Bytes.of(into));
    }
}
