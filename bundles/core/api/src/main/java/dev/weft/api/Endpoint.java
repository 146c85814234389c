package dev.weft.api;

import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Sends and receives, in the way of its offer's {@link EndpointType} ({@code fid_ep}).
 *
 * {@snippet :
 * endpoint.receiveTagged(in, 0, in.length, AddressVector.ANY, 7, 0, 1);
 * endpoint.sendTagged(out, 0, out.length, peer, 7, 2);
 * }
 *
 * <p>A post returns false when there is no room: poll the completion queue and try again. A buffer belongs to the
 * endpoint until its operation completes. Offsets into a {@link ByteBuffer} are absolute, and its position and limit are
 * neither read nor moved.
 *
 * <p>Messages from one peer are matched in the order they were sent. A large one may complete after a later small one.
 * What the offer does not list throws {@link UnsupportedOperationException}.
 */
@ProviderType
public interface Endpoint extends TransmitContext, ReceiveContext, RemoteMemory, AutoCloseable {
    /** The number of the one peer of a connected endpoint. */
    long CONNECTED_PEER = 0;

    /** Starts receiving what is sent to a multicast address ({@code fi_join}). To send there, insert it as a peer. */
    Subscription join(Address group);

    /**
     * Ends the connection of a connected endpoint ({@code fi_shutdown}). What is outstanding is cancelled, and the peer
     * gets {@link Event.Ended} after all that has left this side.
     */
    void shutdown();
    /** What peers insert into their address vectors ({@code fi_getname}). */
    Address address();

    /**
     * Gives injected messages up to a second to leave, then ends what is outstanding with {@link ErrorCode#CANCELLED}.
     * Any thread may call this, whatever the domain's threading.
     */
    @Override
    void close();
}
