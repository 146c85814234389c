package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import org.osgi.annotation.versioning.ConsumerType;

/** A provider's endpoint, which a handle leads to. */
@ConsumerType
public interface EndpointDriver extends PostingDriver {
    Address address();

    default MessageNumbers messageNumbers() {
        return MessageNumbers.NONE;
    }

    /** For a layer: ends the batches under {@link Flags#MORE} now. It may run on any thread. */
    default void endBatches() {}

    /** Joins or leaves a multicast group. */
    default void setMembership(Address group, boolean member) {
        throw new UnsupportedOperationException("this endpoint has no multicast");
    }

    /** Says that a number is in the address vector: for each that is there at first, and for each insert. */
    default void meet(long peer) {}

    /**
     * Says that a number is about to leave the address vector.
     *
     * @param disconnect whether to close the connections with that peer, and cancel what is outstanding on them
     */
    default void forget(long peer, boolean disconnect) {}

    /** Whether no operation is outstanding and no message is held, so that closing would lose nothing. */
    boolean isIdle();

    /** Whether an injected message has yet to leave. Its sender cannot wait for that, so closing does. */
    default boolean hasUnsentInjects() {
        return false;
    }

    /** Ends every outstanding operation with this cause and frees everything. */
    void close(FabricException cause);
}
