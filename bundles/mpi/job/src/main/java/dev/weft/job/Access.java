package dev.weft.job;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FabricException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One-sided operations on the {@link Exposure}s of any process, this one too. The target must make progress.
 *
 * <p>An operation ends when the target's memory has changed, or the result is here. Its buffers are in use until then.
 * Release it at once unless you need it: {@link #outstanding} and {@link #takeError} still cover it. Atomics to one
 * process apply in order, and each element changes atomically. Nothing else is ordered.
 *
 * <p>Where a call takes {@code blocks}, they are pairs of an offset from {@code address} and a length in bytes, which
 * must not change until the operation ends. The local buffers are contiguous.
 */
@ProviderType
public interface Access extends AutoCloseable {
    Operation put(MemorySegment buffer, long offset, long length, int process, long address, long key);

    Operation put(MemorySegment buffer, long offset, long[] blocks, int process, long address, long key);

    Operation get(MemorySegment buffer, long offset, long length, int process, long address, long key);

    Operation get(MemorySegment buffer, long offset, long[] blocks, int process, long address, long key);

    /**
     * Applies an operation that does not compare to any number of elements.
     *
     * @param results gets the elements as they were before, or null
     */
    Operation atomic(
            AtomicOperation operation,
            AtomicType type,
            long count,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            int process,
            long address,
            long key);

    Operation atomic(
            AtomicOperation operation,
            AtomicType type,
            long[] blocks,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            int process,
            long address,
            long key);

    /** Replaces one element with the operand if it equals the compared one, and gives what it was before. */
    Operation compareAndSwap(
            AtomicType type,
            MemorySegment operand,
            long operandOffset,
            MemorySegment compared,
            long comparedOffset,
            MemorySegment result,
            long resultOffset,
            int process,
            long address,
            long key);

    /** How many operations to a process, or to {@link Messages#ANY}, have not ended. Makes no progress. */
    int outstanding(int process);

    /** The first failure since the last call, or null. */
    @Nullable
    FabricException takeError();

    /** Waits for what is outstanding. */
    @Override
    void close();
}
