package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.Capability;
import dev.weft.api.Offer;
import dev.weft.api.RegionOptions;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.function.Consumer;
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

    /**
     * For a provider whose library serves peers' accesses: registers a region there. Null leaves it to the engine.
     *
     * @param scheduler that of the domain
     */
    default @Nullable Enrolment enrol(Offer offer, Scheduler scheduler, MemorySegment memory, RegionOptions options) {
        return null;
    }

    /** For an offer of datagrams, reliable or not. */
    EndpointDriver openEndpoint(EndpointContext context);

    /** For {@link Capability#NAMED_RECEIVE_CONTEXT}: the address of another context of the endpoint at {@code first}. */
    default Address contextAddress(Address first, int index) {
        throw new UnsupportedOperationException("this provider has no scalable endpoints");
    }

    /** Opens the first context of a scalable endpoint that is to have this many. */
    default EndpointDriver openScalable(EndpointContext context, int contexts) {
        return openEndpoint(context);
    }

    /** Opens an endpoint at that address, whose peers see {@code first} as its source. */
    default EndpointDriver openContext(EndpointContext context, Address first, int index) {
        throw new UnsupportedOperationException("this provider has no scalable endpoints");
    }

    /** For an offer of connected endpoints: listens on its local address, and tells of callers during progress. */
    default Listener listen(Offer offer, Settings settings, Scheduler scheduler, Consumer<Caller> onCall) {
        throw new UnsupportedOperationException("this provider has no connected endpoints");
    }

    /** For such an offer: starts connecting to peer 0 of the context's addresses. It takes operations at once. */
    default EndpointDriver connect(EndpointContext context, byte[] data, ConnectionObserver observer) {
        throw new UnsupportedOperationException("this provider has no connected endpoints");
    }
}
