package dev.weft.spi;

import dev.weft.api.Address;
import org.osgi.annotation.versioning.ConsumerType;

/** A request for a connection. Exactly one of {@link #accept} and {@link #reject} is called. */
@ConsumerType
public interface Caller {
    /** Canonical, and peer 0 of the context that accepts it. */
    Address address();

    byte[] data();

    EndpointDriver accept(EndpointContext context, byte[] data, ConnectionObserver observer);

    void reject(byte[] data);
}
