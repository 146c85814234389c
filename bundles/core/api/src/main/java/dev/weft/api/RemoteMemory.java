package dev.weft.api;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Reads, writes and atomics on a peer's {@link MemoryRegion}, which its program takes no part in. The rules of {@link
 * Endpoint} apply, and the flags are those of a send less {@link Flags#TAGGED}.
 *
 * {@snippet :
 * endpoint.write(buffer, 0, 8, peer, address, key, 1); // the peer has told us region.address() and region.key()
 * }
 *
 * <p>A wrong key, right or range touches no memory and fails the operation: with {@link ErrorCode#ACCESS} where the
 * protocol can say so, and otherwise as a lost connection.
 */
@ProviderType
public interface RemoteMemory {
    /**
     * The general write ({@code fi_writemsg}).
     *
     * @param data with {@link Flags#DATA}, goes into a completion in the peer's receive queue
     */
    boolean write(
            MemorySegment buffer,
            long offset,
            long length,
            long peer,
            long address,
            long key,
            long data,
            int flags,
            long context);

    boolean write(
            ByteBuffer buffer,
            int offset,
            int length,
            long peer,
            long address,
            long key,
            long data,
            int flags,
            long context);

    boolean write(
            byte[] buffer,
            int offset,
            int length,
            long peer,
            long address,
            long key,
            long data,
            int flags,
            long context);

    boolean write(BufferList pieces, long peer, long address, long key, long data, int flags, long context);

    /** The general read ({@code fi_readmsg}). */
    boolean read(
            MemorySegment buffer, long offset, long length, long peer, long address, long key, int flags, long context);

    boolean read(ByteBuffer buffer, int offset, int length, long peer, long address, long key, int flags, long context);

    boolean read(byte[] buffer, int offset, int length, long peer, long address, long key, int flags, long context);

    boolean read(BufferList pieces, long peer, long address, long key, int flags, long context);

    /** A write with no flags ({@code fi_write}). */
    default boolean write(
            MemorySegment buffer, long offset, long length, long peer, long address, long key, long context) {
        return write(buffer, offset, length, peer, address, key, 0, Flags.NONE, context);
    }

    /** A read with no flags ({@code fi_read}). */
    default boolean read(
            MemorySegment buffer, long offset, long length, long peer, long address, long key, long context) {
        return read(buffer, offset, length, peer, address, key, Flags.NONE, context);
    }

    /**
     * Applies an operation to {@code count} elements, each of them atomically ({@code fi_atomic}). The operands are
     * copied before this returns. In native memory the elements must be aligned to their size.
     */
    boolean atomic(
            AtomicOperation operation,
            AtomicType type,
            int count,
            MemorySegment operands,
            long operandOffset,
            long peer,
            long address,
            long key,
            int flags,
            long context);

    /** The same, and gives the values that the elements had before ({@code fi_fetch_atomic}). */
    boolean fetchAtomic(
            AtomicOperation operation,
            AtomicType type,
            int count,
            MemorySegment operands,
            long operandOffset,
            MemorySegment results,
            long resultOffset,
            long peer,
            long address,
            long key,
            int flags,
            long context);

    /** The same, for an operation that {@linkplain AtomicOperation#compares compares} ({@code fi_compare_atomic}). */
    boolean compareAtomic(
            AtomicOperation operation,
            AtomicType type,
            int count,
            MemorySegment operands,
            long operandOffset,
            MemorySegment compared,
            long comparedOffset,
            MemorySegment results,
            long resultOffset,
            long peer,
            long address,
            long key,
            int flags,
            long context);
}
