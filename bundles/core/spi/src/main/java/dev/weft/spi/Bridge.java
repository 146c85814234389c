package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Stands for providers whose names are known only once a library is loaded. Register it as a {@link Provider}. It makes
 * no offers itself, and its {@link #offers} throws what a user should know of it.
 *
 * <p>The registry loads it for a query that names it, or a provider that is not installed. A query that names none loads
 * it unless it {@linkplain #answersOnlyByName answers only by name}. Its providers come and go with it.
 */
@ConsumerType
public interface Bridge extends Provider {
    /**
     * Loads the library. After a success this is not called again.
     *
     * @throws FabricException with the reason, if it cannot be used
     */
    List<Provider> load(Settings settings);

    /** Whether the library could have a provider of this name. If not, asking for that does not load it. */
    default boolean couldHave(String provider) {
        return true;
    }

    @Override
    default Address canonical(Address address) {
        throw new UnsupportedOperationException(name() + " has no endpoints of its own");
    }

    @Override
    default EndpointDriver openEndpoint(EndpointContext context) {
        throw new UnsupportedOperationException(name() + " has no endpoints of its own");
    }
}
