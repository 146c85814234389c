package dev.weft.messenger;

import dev.weft.api.Address;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * Another messenger, to send to and to receive from. Any thread may use it, and it needs no closing.
 *
 * <p>Tags are not negative. One thread's messages match in the order in which it sent them.
 *
 * <p>A send that returns has been accepted, and its buffer is yours again. One that throws has sent nothing. The first
 * waits until the peer answers, so a wrong address or secret fails there. If the peer goes with messages on their way,
 * the next send or {@link #flush} throws, once.
 */
public final class Peer extends Source {
    final Outbox outbox;
    private final Address address;

    Peer(Address address, Receives receives, Function<Peer, Outbox> outboxes) {
        super(receives);
        this.address = address.withoutSecret();
        outbox = outboxes.apply(this);
    }

    @Override
    Peer onlySender() {
        return this;
    }

    /** Its address, without the secret. */
    public String address() {
        return address.text();
    }

    /** Waits while the peer is too far behind with receiving. A message of over 4 KiB is copied. */
    public void send(long tag, byte[] message, Duration timeout) throws InterruptedException, TimeoutException {
        outbox.send(tag, Bytes.of(message), timeout);
    }

    public void send(long tag, ByteBuffer message, Duration timeout) throws InterruptedException, TimeoutException {
        outbox.send(tag, Bytes.of(message), timeout);
    }

    public void send(long tag, MemorySegment message, Duration timeout) throws InterruptedException, TimeoutException {
        outbox.send(tag, Bytes.of(message), timeout);
    }

    /**
     * Sends without waiting, and without a copy: leave the buffer alone until the future completes. For a message of over
     * 32 KiB, that is when the peer has received it. {@code cancel} and {@code orTimeout} have an effect only while the
     * message still waits for room.
     */
    public CompletableFuture<Void> sendAsync(long tag, byte[] message) {
        return outbox.promise(tag, Bytes.of(message));
    }

    public CompletableFuture<Void> sendAsync(long tag, ByteBuffer message) {
        return outbox.promise(tag, Bytes.of(message));
    }

    public CompletableFuture<Void> sendAsync(long tag, MemorySegment message) {
        return outbox.promise(tag, Bytes.of(message));
    }

    /** Waits until the peer has all that was sent to it so far. It has a message of over 32 KiB only by receiving it. */
    public void flush(Duration timeout) throws InterruptedException, TimeoutException {
        outbox.flush(timeout);
    }

    @Override
    public String toString() {
        return address();
    }
}
