package dev.weft.api;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Finds and opens the providers that are installed at this moment. It is an OSGi service, and any thread may use it.
 *
 * {@snippet :
 * Offer offer = registry.offers(Hints.builder().provider("shm").build()).getFirst();
 * try (Fabric fabric = registry.openFabric(offer)) {
 *     Domain domain = fabric.openDomain(offer);
 * }
 * }
 */
@ProviderType
public interface Registry {
    /** The providers, the preferred first. */
    List<ProviderInfo> providers();

    /**
     * The offers that meet the hints, the best first ({@code fi_getinfo}).
     *
     * @throws FabricException if there is none, with each provider's reason
     */
    List<Offer> offers(Hints hints);

    /**
     * Opens the fabric of an offer ({@code fi_fabric}). If its provider is uninstalled later, outstanding operations end
     * with {@link ErrorCode#PROVIDER_GONE} and new ones throw.
     */
    Fabric openFabric(Offer offer);
}
