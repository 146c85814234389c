package dev.weft.debug;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.BufferList;
import dev.weft.api.Flags;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An operation from its post to its end. Its {@link Inspector} changes it; others read it once it is in {@link BusyMemory}. */
final class Post {
    final long endpoint;
    final int flags;
    final Object buffer;
    final long offset;
    final long length;
    final long peer;
    final long context;
    final long postedAt = System.nanoTime();

    /** What a multi-receive buffer has given back to the program, message by message. */
    final AtomicLong delivered = new AtomicLong();

    long tag;
    long ignore;

    /** Outstanding operations that it clashed with when it was posted. That counts only if it is accepted. */
    @Nullable
    Post sameBytes;

    @Nullable
    Post sameContext;

    /** It ended before its call returned. */
    boolean ended;

    /** Its bytes were given to another operation too, which explains any change. */
    volatile boolean contested;

    // Only one that outlasts its call has these, unless a finding needs them.
    @Nullable
    CallStack stack;

    @Nullable
    Address address;

    @Nullable
    Fingerprint fingerprint;

    Post(long endpoint, int flags, Object buffer, long offset, long length, long peer, long context) {
        this.endpoint = endpoint;
        this.flags = flags;
        this.buffer = buffer;
        this.offset = offset;
        this.length = length;
        this.peer = peer;
        this.context = context;
    }

    CallStack stack() {
        return requireNonNull(stack);
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** Whether the endpoint writes into its buffer. */
    boolean fills() {
        return has(Flags.RECEIVE | Flags.READ);
    }

    /** Whether the buffer stays the endpoint's after the call. */
    boolean keepsBuffer() {
        return length > 0 && (fills() ? !has(Flags.PEEK) : !has(Flags.INJECT | Flags.ATOMIC));
    }

    /** The program cannot wait for it. */
    boolean isSilent() {
        return has(Flags.INJECT) && !has(Flags.COMPLETION);
    }

    /** Once it has completed, it stands for the message that it set aside. */
    boolean claims() {
        return has(Flags.PEEK) && has(Flags.CLAIM) && !has(Flags.DISCARD);
    }

    boolean takesClaim() {
        return has(Flags.CLAIM) && !has(Flags.PEEK);
    }

    /** A receive that waits for no message in particular. */
    boolean isStanding() {
        return has(Flags.RECEIVE)
                && !has(Flags.CLAIM)
                && (has(Flags.MULTI_RECEIVE) || (peer == AddressVector.ANY && (!has(Flags.TAGGED) || ignore != 0)));
    }

    boolean isBufferAlive() {
        return switch (buffer) {
            case MemorySegment segment -> segment.scope().isAlive();
            case BufferList list ->
                list.pieces().stream().allMatch(piece -> piece.scope().isAlive());
            default -> true;
        };
    }

    /** What it is, and on the lines after that where it was posted. */
    @Override
    public String toString() {
        String whom = address != null ? address.text() : peer == AddressVector.ANY ? "any peer" : "peer " + peer;
        return "\n  " + kind() + (has(Flags.PEEK) ? "" : " of " + length + " bytes") + (fills() ? " from " : " to ")
                + CallStack.printable(whom)
                + (has(Flags.TAGGED) ? ", tag " + tag : "")
                + (ignore != 0 ? " ignoring 0x" + Long.toHexString(ignore) : "")
                + ", context " + context + ", posted on endpoint " + endpoint + stack();
    }

    private String kind() {
        if (has(Flags.RECEIVE)) {
            return claims()
                    ? "claim"
                    : has(Flags.PEEK) ? "peek" : has(Flags.MULTI_RECEIVE) ? "multi-receive" : "receive";
        }
        return has(Flags.ATOMIC) ? "atomic" : has(Flags.READ) ? "read" : has(Flags.WRITE) ? "write" : "send";
    }
}
