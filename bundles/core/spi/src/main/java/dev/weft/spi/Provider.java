package dev.weft.spi;

import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** A way to reach peers. */
@ConsumerType
public interface Provider extends Plugin, EndpointSource {
    /**
     * All that this provider can open, the best first. It answers for the source and the destination of the hints. The
     * registry checks every other hint, and narrows each offer to them.
     *
     * @throws FabricException with the reason, if there is nothing
     */
    List<Offer> offers(Hints hints, Settings settings);

    /** The same for a layer to lie on, where that can have less than a program. */
    default List<Offer> offersToLayers(Hints hints, Settings settings) {
        return offers(hints, settings);
    }

    /** Whether it is asked only when the hints, or {@code FI_PROVIDER}, name it. */
    default boolean answersOnlyByName(Settings settings) {
        return false;
    }

    /** Whether layers lie on this provider by themselves, rather than only in a stack that hints name whole. */
    default boolean welcomesLayers() {
        return true;
    }
}
