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

    /** Whether an injected message has yet to leave. Its sender cannot wait for that, so closing does. */
    boolean hasUnsentInjects();

    /** Ends every outstanding operation with this cause and frees everything. */
    void close(FabricException cause);
}
