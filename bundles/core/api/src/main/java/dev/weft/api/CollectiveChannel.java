package dev.weft.api;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The messages that {@link Collectives} are made of, among ranks that are numbered from 0. {@link CollectiveEndpoint}
 * makes one from an endpoint; a library with its own matching can write another.
 *
 * <p>A channel takes every post, and queues it if there is no room. Messages between two ranks with one tag match in
 * the order of their posts, and never match those of another channel. No rank sends to itself.
 *
 * @param <T> a send or receive that is under way
 */
@ConsumerType
public interface CollectiveChannel<T> {
    /** Tags are from 0 to one less than this. */
    int TAGS = 1 << 15;

    /** What {@link #test} says of a transfer that has not ended. */
    long PENDING = -1;

    int rank();

    int size();

    /** Starts a send, and returns null if the buffer is the caller's again already. */
    @Nullable
    T send(MemorySegment buffer, long offset, long length, int peer, int tag);

    T receive(MemorySegment buffer, long offset, long length, int peer, int tag);

    /**
     * Looks at a transfer, without making progress. Once this has thrown or given a length, the transfer is not used
     * again, so it can go back to a pool.
     *
     * @return {@link #PENDING}, or the bytes received; anything from 0 for a send
     * @throws RuntimeException if it has failed, which the collective then fails with
     */
    long test(T transfer);

    /**
     * Moves messages.
     *
     * @param waiting whether the caller has nothing else to do, so that this may yield, or sleep until a transfer ends
     */
    void progress(boolean waiting);
}
