package dev.weft.api;

import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Sends to and receives from any peer, reliably and without visible connections ({@code fid_ep}).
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
 */
@ProviderType
public interface Endpoint extends TransmitContext, ReceiveContext, AutoCloseable {
    /** What peers insert into their address vectors ({@code fi_getname}). */
    Address address();

    /**
     * Gives injected messages up to a second to leave, then ends what is outstanding with {@link ErrorCode#CANCELLED}.
     * Any thread may call this, whatever the domain's threading.
     */
    @Override
    void close();
}
