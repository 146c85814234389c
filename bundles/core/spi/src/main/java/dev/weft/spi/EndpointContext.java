package dev.weft.spi;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Offer;
import org.jspecify.annotations.Nullable;

/**
 * What the core gives a new endpoint. All of it outlives the provider.
 *
 * @param sharing what it shares with other endpoints
 */
public record EndpointContext(
        Offer offer,
        Settings settings,
        AddressTable addresses,
        CompletionSink sends,
        CompletionSink receives,
        Scheduler scheduler,
        SharedBlocks sharedBlocks,
        Regions regions,
        long leastMultiReceiveSpace,
        Sharing sharing) {

    /** The shared contexts of an endpoint, which only the engine looks into. */
    public record Sharing(
            @Nullable Object transmit, @Nullable Object receive) {
        public static final Sharing NONE = new Sharing(null, null);
    }

    public EndpointContext scheduledBy(Scheduler scheduler) {
        return new EndpointContext(
                offer,
                settings,
                addresses,
                sends,
                receives,
                scheduler,
                sharedBlocks,
                regions,
                leastMultiReceiveSpace,
                sharing);
    }

    /** For a provider that implements its endpoints whole, and keeps an engine for a part of the work. */
    public EndpointContext unshared() {
        return new EndpointContext(
                offer,
                settings,
                addresses,
                sends,
                receives,
                scheduler,
                sharedBlocks,
                regions,
                leastMultiReceiveSpace,
                Sharing.NONE);
    }

    /** For a layer: the context of an endpoint beneath it, which has these peers and reports to these sinks. */
    public EndpointContext beneath(AddressTable addresses, CompletionSink sends, CompletionSink receives) {
        return new EndpointContext(
                requireNonNull(offer.core(), "core"),
                settings,
                addresses,
                sends,
                receives,
                scheduler,
                sharedBlocks,
                regions,
                leastMultiReceiveSpace,
                Sharing.NONE);
    }
}
