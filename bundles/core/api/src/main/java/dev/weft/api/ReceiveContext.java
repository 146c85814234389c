package dev.weft.api;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The receiving half of an {@link Endpoint}, whose rules apply. A message goes to the oldest receive that matches it. A
 * receive that names its source fails if that peer is gone or cannot be reached; {@link AddressVector#ANY} names none.
 */
@ProviderType
public interface ReceiveContext {
    /**
     * The general receive, which the others abbreviate ({@code fi_recvmsg}, {@code fi_trecvmsg}).
     *
     * @param ignore the bits of the tag that need not match
     * @param flags any of {@link Flags#TAGGED}, {@link Flags#COMPLETION}, {@link Flags#MULTI_RECEIVE}, {@link
     *     Flags#PEEK}, {@link Flags#CLAIM} and {@link Flags#DISCARD}
     */
    boolean receive(
            MemorySegment buffer,
            long offset,
            long length,
            long source,
            long tag,
            long ignore,
            int flags,
            long context);

    boolean receive(
            ByteBuffer buffer, int offset, int length, long source, long tag, long ignore, int flags, long context);

    boolean receive(byte[] buffer, int offset, int length, long source, long tag, long ignore, int flags, long context);

    /** Receives one message into the pieces ({@code fi_recvv}). */
    boolean receive(BufferList pieces, long source, long tag, long ignore, int flags, long context);

    /** Receives an untagged message ({@code fi_recv}). */
    default boolean receive(MemorySegment buffer, long offset, long length, long source, long context) {
        return receive(buffer, offset, length, source, 0, 0, Flags.NONE, context);
    }

    default boolean receive(ByteBuffer buffer, int offset, int length, long source, long context) {
        return receive(buffer, offset, length, source, 0, 0, Flags.NONE, context);
    }

    default boolean receive(byte[] buffer, int offset, int length, long source, long context) {
        return receive(buffer, offset, length, source, 0, 0, Flags.NONE, context);
    }

    /** Receives a tagged message ({@code fi_trecv}). */
    default boolean receiveTagged(
            MemorySegment buffer, long offset, long length, long source, long tag, long ignore, long context) {
        return receive(buffer, offset, length, source, tag, ignore, Flags.TAGGED, context);
    }

    default boolean receiveTagged(
            ByteBuffer buffer, int offset, int length, long source, long tag, long ignore, long context) {
        return receive(buffer, offset, length, source, tag, ignore, Flags.TAGGED, context);
    }

    default boolean receiveTagged(
            byte[] buffer, int offset, int length, long source, long tag, long ignore, long context) {
        return receive(buffer, offset, length, source, tag, ignore, Flags.TAGGED, context);
    }

    /**
     * Receives a tagged message of any length up to the array's limit.
     *
     * @throws UnsupportedOperationException for a provider that matches in a C library, which needs the buffer at once
     */
    boolean receiveTagged(FittedArray buffer, long source, long tag, long ignore, long context);

    /**
     * Ends the oldest receive with this context that no message has matched yet, with {@link ErrorCode#CANCELLED}
     * ({@code fi_cancel}).
     *
     * @return whether there was one
     */
    boolean cancel(long context);
}
