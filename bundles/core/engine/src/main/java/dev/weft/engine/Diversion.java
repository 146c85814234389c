package dev.weft.engine;

import dev.weft.spi.EndpointContext;
import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Takes a provider's transport for a sink other than its engine's. An {@link Engine} finds one as the receiving half of
 * its context's {@link EndpointContext.Sharing}, so a provider need not know, unless its engine does only a part
 * of the work: see {@link EndpointContext#unshared}.
 */
@ConsumerType
public interface Diversion {
    /** Opens the transport. The engine's own sink still knows its peers, and serves the regions that a layer exposes. */
    Transport open(Sink own, Function<Sink, Transport> opener);
}
