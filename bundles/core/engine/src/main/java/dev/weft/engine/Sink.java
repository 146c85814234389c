package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Incident;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Where a transport delivers: the engine or a layer. Several transports can feed one.
 *
 * <p>A sink with no room refuses a message. The transport then holds back that message and all behind it from the same
 * peer, and offers it again after {@link Transport#resume}. Flags are {@link Flags#TAGGED} and {@link Flags#DATA}; a tag
 * or data that they do not call for is 0.
 */
@ConsumerType
public interface Sink {
    /**
     * While a message is being fetched from a peer, this many bytes more are held for that peer, since on a single stream
     * its data may lie behind them.
     */
    long OVERDRAFT = 2 << 20;

    /** At least what holding a message costs beyond its length, for a sender that must stay within the overdraft. */
    int HOLDING_COST = 1536;

    /** The peer at a canonical address, whether or not the program knows it. */
    Peer peer(Address address);

    /** Offers a message that lies whole in the transport's memory, and returns whether it was taken. */
    default boolean deliver(Peer source, int flags, long tag, long data, Slab bytes, int offset, int length) {
        Inbound message = begin(source, flags, tag, data, length);
        if (message != null) {
            message.completeFrom(bytes, offset);
        }
        return message != null;
    }

    /** Offers a message whose bytes follow, and returns where they go, or null to refuse. */
    @Nullable
    Inbound begin(Peer source, int flags, long tag, long data, long length);

    /** Offers a message whose bytes stay with the sender until they are fetched, and returns whether it was taken. */
    boolean announce(Peer source, int flags, long tag, long data, long length, Announcement announcement);

    /** Where peers' reads, writes and atomics go. */
    Target target();

    /** Says that nothing more will come from this peer for now. The transport fails its own transfers. For a connected
     * endpoint this is final. */
    void lost(Peer peer, FabricException cause);

    /** Tells the endpoint's hooks. */
    default void notice(Incident incident, Peer peer, long amount) {}
}
