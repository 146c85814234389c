package dev.weft.api;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The collective operations of one group of ranks ({@code fi_collective}), from {@link Registry#openCollectives}.
 *
 * {@snippet :
 * Reduction sum = new Reduction.Predefined(AtomicOperation.SUM, AtomicType.DOUBLE);
 * group.await(group.allreduce(mine, 0, totals, 0, count, sum));
 * }
 *
 * <p>Every rank starts the same operations in the same order, and several may be outstanding. Each call returns a
 * ticket at once. The buffers belong to the operation until {@link #test} or {@link #await} has seen it end; arrays of
 * offsets and lengths are read only during the call. Operations move on only within calls to their group, and only one
 * thread at a time may make those.
 *
 * <p>Offsets and lengths are in bytes, and counts in elements. A segment may be on the heap, over any kind of array. A
 * buffer that this rank has no use for, such as the result of a reduce away from its root, may be null. A null {@code
 * in} means that this rank's data is in {@code out} already ({@code MPI_IN_PLACE}); otherwise the two must not overlap.
 *
 * <p>A reduction's result depends only on its operands, their count, the root and the number of ranks, never on timing.
 */
@ProviderType
public interface Collectives extends AutoCloseable {
    long barrier();

    long broadcast(MemorySegment buffer, long offset, long length, int root);

    /** Only the root may work in place. */
    long reduce(
            @Nullable MemorySegment in,
            long inOffset,
            @Nullable MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction,
            int root);

    /** Every rank gets the same bits. */
    long allreduce(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction);

    /**
     * Reduces the sum of the counts, and gives each rank its own count of the result. In place, {@code out} holds the
     * whole input, and gets the result at its start.
     */
    long reduceScatter(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long[] counts,
            Reduction reduction);

    /** Gives each rank the reduction over the ranks up to and including itself. */
    long scan(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction);

    /** Gives each rank the reduction over the ranks before it, and leaves {@code out} of rank 0 as it is. */
    long exclusiveScan(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction);

    /** Collects {@code length} bytes of each rank at the root, in the order of ranks. */
    long gather(
            @Nullable MemorySegment in,
            long inOffset,
            @Nullable MemorySegment out,
            long outOffset,
            long length,
            int root);

    /** The same with a place and a length for each rank, which only the root needs. */
    long gather(
            @Nullable MemorySegment in,
            long inOffset,
            long inLength,
            @Nullable MemorySegment out,
            long @Nullable [] outOffsets,
            long @Nullable [] outLengths,
            int root);

    /** Hands each rank {@code length} bytes of the root's. A root whose {@code out} is null leaves its share in place. */
    long scatter(
            @Nullable MemorySegment in,
            long inOffset,
            @Nullable MemorySegment out,
            long outOffset,
            long length,
            int root);

    /** The same with a place and a length for each rank, which only the root needs. */
    long scatter(
            @Nullable MemorySegment in,
            long @Nullable [] inOffsets,
            long @Nullable [] inLengths,
            @Nullable MemorySegment out,
            long outOffset,
            long outLength,
            int root);

    /** Collects {@code length} bytes of each rank at every rank. */
    long allgather(@Nullable MemorySegment in, long inOffset, MemorySegment out, long outOffset, long length);

    /** The same with a place and a length for each rank. This rank gives as much as its own length says. */
    long allgather(@Nullable MemorySegment in, long inOffset, MemorySegment out, long[] outOffsets, long[] outLengths);

    /** Sends each rank its own {@code length} bytes, and takes as many from each. */
    long alltoall(@Nullable MemorySegment in, long inOffset, MemorySegment out, long outOffset, long length);

    /** The same with a place and a length for each rank. In place, those of {@code out} serve for both. */
    long alltoall(
            @Nullable MemorySegment in,
            long @Nullable [] inOffsets,
            long @Nullable [] inLengths,
            MemorySegment out,
            long[] outOffsets,
            long[] outLengths);

    /** Sets {@code right[i] = left[i] op right[i]} here and now, with no message. Any thread may call this. */
    void combine(
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            long count,
            Reduction reduction);

    /**
     * Takes each outstanding operation as far as the transfers that have ended allow. It does not call {@link
     * CollectiveChannel#progress}, so a channel's owner can call it from its own loop.
     *
     * @return whether any has steps left
     */
    boolean advance();

    /** How many tickets are not spent yet. */
    int outstanding();

    /**
     * Makes progress, and tells whether an operation has ended. If it has, its ticket is spent.
     *
     * @throws RuntimeException if it has failed: what the channel or a custom reduction threw, or a {@link
     *     FabricException} if the ranks disagree on a length or another rank's part has failed
     */
    boolean test(long ticket);

    /** Makes progress until an operation has ended, and throws as {@link #test} does. */
    void await(long ticket);

    /** Refuses new operations. Those that are outstanding can still be finished. */
    @Override
    void close();
}
