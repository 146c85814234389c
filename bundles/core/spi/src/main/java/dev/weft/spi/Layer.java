package dev.weft.spi;

import dev.weft.api.Attributes;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A utility that makes endpoints of one kind out of another provider's. It says only what it gives and what it needs:
 * the registry passes hints down, finds the cores, and makes an offer of each, under the core's names and addresses.
 */
@ConsumerType
public interface Layer extends Plugin {
    /**
     * The most that this layer gives over any core. Hints are checked against it before a core is asked, except for the
     * address format and the reach of peers, which are the core's.
     */
    Attributes gives(Settings settings);

    /** What a core must have, for this layer to meet these hints. */
    Attributes needs(Attributes asked, Settings settings);

    /** What is left of {@link #gives} over this core. */
    default Attributes givesOver(Attributes core, Settings settings) {
        return gives(settings);
    }

    /** Opens an endpoint over those that {@code core} opens for {@link EndpointContext#beneath}. */
    EndpointDriver openEndpoint(EndpointContext context, EndpointSource core);
}
