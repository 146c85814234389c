package dev.weft.job;

import dev.weft.api.ErrorCode;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Point-to-point messages. No call waits, and none on a contiguous buffer allocates.
 *
 * <p>A message has a context, the sender's rank in that context, and a tag. Those from one process in one context match
 * in the order they were sent. A receive names both the process and its rank, or has {@link #ANY} for both.
 *
 * <p>Where a call takes {@code blocks}, they are pairs of an offset into the buffer and a length, and must not change
 * until the operation ends.
 */
@ProviderType
public interface Messages {
    /** Any process, rank or tag. */
    int ANY = -1;

    int STANDARD = 0;

    /** The send ends only when a receive has matched it. */
    int SYNCHRONOUS = 1;

    /**
     * The send is not queued when the transport has no room. It is tried {@code MPIR_CVAR_CH4_OFI_MAX_EAGAIN_RETRY} more
     * times, and then throws {@link NoRoomException}. Without that variable, this has no effect. It is for the hint {@code eagain}.
     */
    int BOUNDED = 2;

    int largestTag();

    int largestContext();

    /**
     * Sends a short message at once, after which the buffer is free.
     *
     * @return false if it is too long or there is no room, in which case use {@link #send}
     */
    boolean inject(MemorySegment buffer, long offset, long length, int process, int context, int rank, int tag);

    /**
     * Starts a send. One that finds no room is queued.
     *
     * @param rank the sender's own, in that context
     * @param mode {@link #STANDARD}, or any of {@link #SYNCHRONOUS} and {@link #BOUNDED}
     */
    Operation send(
            MemorySegment buffer, long offset, long length, int process, int context, int rank, int tag, int mode);

    Operation send(MemorySegment buffer, long[] blocks, int process, int context, int rank, int tag, int mode);

    /** Starts a receive. A longer message fills the buffer, and fails it with {@link ErrorCode#TRUNCATED}. */
    Operation receive(MemorySegment buffer, long offset, long length, int process, int context, int rank, int tag);

    Operation receive(MemorySegment buffer, long[] blocks, int process, int context, int rank, int tag);

    /** Makes progress, and describes the oldest message that such a receive would get. Release the result. */
    @Nullable
    Operation probe(int process, int context, int rank, int tag);

    /** The same, and sets that message aside for {@link #receiveClaimed}. Do not release the result before that. */
    @Nullable
    Operation claim(int process, int context, int rank, int tag);

    /** Makes what {@link #claim} returned the receive of its message, which is under way again until it ends. */
    void receiveClaimed(Operation claimed, MemorySegment buffer, long offset, long length);

    /** Soon ends a receive that no message has matched, with {@link ErrorCode#CANCELLED}. Anything else goes on. */
    void cancel(Operation operation);
}
