package dev.weft.spi;

import dev.weft.api.Address;
import org.osgi.annotation.versioning.ConsumerType;

/** A provider's passive endpoint. */
@ConsumerType
public interface Listener {
    Address address();

    /** Stops listening. The callers that were handed over are still to be answered by whoever took them. */
    void close();
}
