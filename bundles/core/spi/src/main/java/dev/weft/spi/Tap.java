package dev.weft.spi;

import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Completion;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.PeerPath;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A hook on one endpoint. It implements the calls that it cares about, and pays for {@link #returned} and {@link #completed} only then. All of them come inside the endpoint's gate, and
 * so one at a time, and must not call the fabric API. A tap that throws is taken off, and the operation goes on.
 *
 * <p>Each post has an <em>id</em>: the endpoint counts them, wraps, and leaves out 0. A post is first shown to the method
 * for its kind, then to the provider, and then {@link #returned} is called. If it was accepted it {@link #completed
 * completes} once, perhaps before it returns, and even if the program is told nothing, as with an inject. A {@link
 * Flags#MULTI_RECEIVE} post completes for each message, the last time with that flag.
 *
 * <p>A post's flags include {@link Flags#SEND}, {@link Flags#RECEIVE}, {@link Flags#READ} or {@link Flags#WRITE}. Buffers
 * are as in {@link Buffers}.
 */
@ConsumerType
public interface Tap {
    /** What all posts have in common. The four methods below lead here unless they are overridden. */
    default void posting(int id, int flags, Object buffer, long offset, long length, long peer, long context) {}

    default void sending(
            int id, int flags, Object buffer, long offset, long length, long peer, long tag, long data, long context) {
        posting(id, flags, buffer, offset, length, peer, context);
    }

    default void receiving(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long source,
            long tag,
            long ignore,
            long context) {
        posting(id, flags, buffer, offset, length, source, context);
    }

    /** A read or a write. Its key is a secret, and so is not shown. */
    default void accessing(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            long data,
            long context) {
        posting(id, flags, buffer, offset, length, peer, context);
    }

    /** An atomic. The buffer is for its results if it has {@link Flags#READ}; otherwise it holds the operands, which the call copies. */
    default void updating(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            AtomicOperation operation,
            AtomicType type,
            long context) {
        posting(id, flags, buffer, offset, length, peer, context);
    }

    /** The call is over. A post is not accepted if there was no room for it, or the call threw. */
    default void returned(int id, int flags, boolean accepted) {}

    default void cancelling(long context) {}

    /**
     * An operation has ended, as its {@link Completion} will say.
     *
     * @param id may be that of a post made before this tap was on. It is 0 if no tap that looks at completions was, or a peer caused this
     */
    default void completed(
            int id,
            int flags,
            long length,
            long peer,
            long tag,
            long data,
            long context,
            @Nullable FabricException error) {}

    /** The peer may be {@link AddressVector#UNKNOWN}. */
    default void noticed(Incident incident, long peer, long amount) {}

    /** The way to a peer has changed. */
    default void pathChanged(PeerPath path) {}

    /** A peer leaves the address vector. What is outstanding with it completes as unknown, and another may get its number. */
    default void forgetting(long peer) {}

    /** The endpoint is about to close. What is outstanding then completes with this cause. */
    default void closing(FabricException cause) {}

    /** The last call, whether the endpoint has closed, the hook was removed, or this tap threw. */
    default void detached() {}
}
