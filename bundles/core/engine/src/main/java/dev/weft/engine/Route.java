package dev.weft.engine;

import org.osgi.annotation.versioning.ConsumerType;

/** Carries messages to one peer, in the order of these calls. */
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

    /** Takes a message, to complete it once it has left this process, or to fail it. */
    void send(Outbound message);
}
