package dev.weft.api;

import java.util.List;
import java.util.function.Consumer;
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
    /** The providers, layers and hooks that are in use, the preferred first. */
    default List<ProviderInfo> providers() {
        return installed().stream().filter(each -> each.hiddenBecause() == null).toList();
    }

    /** The same with those that are hidden or were refused ({@code FI_PROV_ATTR_ONLY}). */
    List<ProviderInfo> installed();

    /** The settings that the installed bundles have declared ({@code fi_getparams}). */
    List<ParameterInfo> parameters();

    /**
     * Tries a value for a parameter, and changes nothing.
     *
     * @param name any of its three names
     * @throws IllegalArgumentException if no parameter has this name, or it does not allow the value
     */
    void checkParameter(String name, String value);

    /**
     * The offers that meet the hints, the best first ({@code fi_getinfo}).
     *
     * @throws FabricException if there is none, with each provider's reason
     */
    List<Offer> offers(Hints hints);

    /** The same offers, which may be none, and why there are no others. */
    Explanation explain(Hints hints);

    /**
     * Gives the listener the offers that meet the hints, now and whenever they change, on a background thread. It hears
     * of bundles and of Config Admin at once, and of anything else, such as a new interface, within a second or two.
     */
    Subscription watch(Hints hints, Consumer<List<Offer>> listener);

    /**
     * Opens the fabric of an offer ({@code fi_fabric}). Each endpoint gets the version of the provider that is visible
     * when it is opened. If that is uninstalled later, what is still outstanding after the drain time ends with {@link
     * ErrorCode#PROVIDER_GONE}, and new operations throw.
     *
     * @throws FabricException if the provider is no longer installed
     */
    Fabric openFabric(Offer offer);
}
