package dev.weft.spi;

import dev.weft.api.Address;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** What opens endpoints: a provider, or a stack of layers on one. */
@ConsumerType
public interface EndpointSource {
    /**
     * The one spelling of an address, as the endpoint that owns it gives it. This is called outside the gate.
     *
     * @throws IllegalArgumentException if it is not an address of this provider
     */
    Address canonical(Address address);

    /** The folder in whose files a domain must allocate memory so that peers can map it, or null if they do not. */
    default @Nullable Path sharedDirectory(Settings settings) {
        return null;
    }

    EndpointDriver openEndpoint(EndpointContext context);
}
