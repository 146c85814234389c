package dev.weft.engine;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** Carries operations to one peer, in the order of these calls. */
@ConsumerType
public interface Route {
    /**
     * As {@link #trySend}, for the few cases that need no call on the way. A call, even one that is never made, has the
     * JIT keep values on the stack; those stores queue behind the one to a peer's cache line, and limit the message rate.
     */
    default boolean trySendShort(Object buffer, long offset, long length, int flags, long tag, long data) {
        return false;
    }

    /** The fast way to send: true if the whole message has left this process, false if nothing was done. */
    default boolean trySend(Object buffer, long offset, long length, int flags, long tag, long data) {
        return false;
    }

    /**
     * Takes an operation of a kind that the offer lists, to fail it or to complete it: once it has left this process or,
     * if it needs that, once it is acknowledged or answered.
     */
    void send(Outbound message);

    /**
     * Says that more is about to follow, so that what is taken from now on may wait for {@link #uncork}. That may run on
     * any thread and after the route has ended, so only what has been copied may wait for it.
     */
    default void cork() {}

    default void uncork() {}

    /** The region with this key, entered, if it is mapped here and still open. */
    default @Nullable Window enter(long key) {
        return null;
    }
}
