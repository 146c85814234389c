package dev.weft.spi;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Flags;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The calls that post operations. The handle has checked the buffer, the flags and the sizes against the offer, and has
 * zeroed a tag or data that the flags do not call for. Buffers are as in {@link Buffers}. The flags are a program's, with
 * more that are {@link CompletionSink#ECHOED}. A driver implements what its offer lists.
 */
@ConsumerType
public interface PostingDriver {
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
}
