package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * What an endpoint's handle leads to: a hook, or the provider's endpoint. The handle has checked the buffer, the flags
 * and the inject size, and has zeroed a tag or data that the flags do not call for. Buffers are as in {@link Buffers}.
 */
@ConsumerType
public interface EndpointDriver {
    Address address();

    boolean send(Object buffer, long offset, long length, long peer, long tag, long data, int flags, long context);

    boolean receive(
            Object buffer, long offset, long length, long source, long tag, long ignore, int flags, long context);

    boolean cancel(long context);

    /**
     * Says that a number is about to leave the address vector.
     *
     * @param disconnect whether to close the connections with that peer, and cancel what is outstanding on them
     */
    void forget(long peer, boolean disconnect);

    /** Whether no operation is outstanding and no message is held, so that closing would lose nothing. */
    boolean isIdle();

    /** Whether an injected message has yet to leave. Its sender cannot wait for that, so closing does. */
    boolean hasUnsentInjects();

    /** Ends every outstanding operation with this cause and frees everything. */
    void close(FabricException cause);
}
