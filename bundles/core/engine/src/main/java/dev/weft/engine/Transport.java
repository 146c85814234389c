package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.Capability;
import dev.weft.api.FabricException;
import org.osgi.annotation.versioning.ConsumerType;

/** Moves the bytes of one endpoint. A layer is a transport to what lies above it, and a {@link Sink} to those below. */
@ConsumerType
public interface Transport {
    Address address();

    /**
     * The way to a peer, good until the sink hears that the peer is {@linkplain Sink#lost lost}. If there is no way, the
     * route still takes messages; it fails them during progress, after all that the peer sent has been delivered.
     */
    Route routeTo(Peer peer);

    /** Closes the connections with a peer and fails their transfers. The sink need not be told. */
    void disconnect(Peer peer, FabricException cause);

    /** Says that a peer has left the address vector, and so may no longer use the keys that the program picked. */
    default void distrust(Peer peer) {}

    /** For {@link Capability#MULTICAST}: joins or leaves a group. */
    default void setMembership(Address group, boolean member) {
        throw new UnsupportedOperationException("this transport has no multicast");
    }

    /** Whether something that has completed must leave this process once more. */
    default boolean hasUnsent() {
        return false;
    }

    /** Whether a peer answers although its program does not poll, so that a timeout means that it is gone. */
    default boolean isAnsweredUnpolled() {
        return false;
    }

    /** Says that the sink, or its target, may now take a message that it refused. */
    void resume();

    /** Fails every transfer that it holds with this cause, and frees everything. */
    void close(FabricException cause);
}
