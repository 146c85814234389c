package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A provider's endpoint, which a handle leads to. For a post, the handle has checked the buffer, the flags and the sizes
 * against the offer, and has zeroed a tag or data that the flags do not call for. Buffers are as in {@link Buffers}. The
 * flags are a program's, with more that are {@link CompletionSink#ECHOED}. A driver implements what its offer lists.
 */
@ConsumerType
public interface EndpointDriver {
    Address address();

    default boolean send(
            Object buffer, long offset, long length, long peer, long tag, long data, long flags, long context) {
        throw new UnsupportedOperationException("this endpoint does not send");
    }

    default boolean receive(
            Object buffer, long offset, long length, long source, long tag, long ignore, long flags, long context) {
        throw new UnsupportedOperationException("this endpoint does not receive");
    }

    default boolean cancel(long context) {
        return false;
    }

    /** Whether the buffer of a receive may be a {@link dev.weft.api.FittedArray}, with a negative length. */
    default boolean fitsArrays() {
        return false;
    }

    /** A read or a write, as {@link Flags#READ} or {@link Flags#WRITE} says. */
    default boolean access(
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            long key,
            long data,
            long flags,
            long context) {
        throw new UnsupportedOperationException("this endpoint has no RMA");
    }

    /**
     * An atomic over {@code length} bytes. Its flags have {@link Flags#ATOMIC}, with {@link Flags#READ} if there are
     * results and {@link Flags#WRITE} if not.
     */
    default boolean atomic(
            AtomicOperation operation,
            AtomicType type,
            int length,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment compared,
            long comparedOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            long peer,
            long address,
            long key,
            long flags,
            long context) {
        throw new UnsupportedOperationException("this endpoint has no atomics");
    }

    default MessageNumbers messageNumbers() {
        return MessageNumbers.NONE;
    }

    /** For a layer: ends the batches under {@link Flags#MORE} now. It may run on any thread. */
    default void endBatches() {}

    /** Joins or leaves a multicast group. */
    default void setMembership(Address group, boolean member) {
        throw new UnsupportedOperationException("this endpoint has no multicast");
    }

    /** Says that a number is in the address vector: for each that is there at first, and for each insert. */
    default void meet(long peer) {}

    /**
     * Says that a number is about to leave the address vector.
     *
     * @param disconnect whether to close the connections with that peer, and cancel what is outstanding on them
     */
    default void forget(long peer, boolean disconnect) {}

    /** Whether no operation is outstanding and no message is held, so that closing would lose nothing. */
    boolean isIdle();

    /** Whether an injected message has yet to leave. Its sender cannot wait for that, so closing does. */
    default boolean hasUnsentInjects() {
        return false;
    }

    /** Ends every outstanding operation with this cause and frees everything. */
    void close(FabricException cause);
}
