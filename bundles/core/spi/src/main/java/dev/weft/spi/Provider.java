package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** A way to reach peers. Register one as an OSGi service; its version is that of its bundle. */
@ConsumerType
public interface Provider {
    /** The name that hints ask for, in lower case. */
    String name();

    /**
     * What this provider can open, the best first. The registry checks the name and the capabilities.
     *
     * @throws FabricException with the reason, if there is nothing
     */
    List<Offer> offers(Hints hints);

    /**
     * The one spelling of an address, as the endpoint that owns it gives it.
     *
     * @throws IllegalArgumentException if it is not an address of this provider
     */
    Address canonical(Address address);

    /** Whether peers map the memory that a domain allocates, so that it must live in files. */
    default boolean sharesDomainMemory() {
        return false;
    }

    EndpointDriver openEndpoint(EndpointContext context);
}
