package dev.weft.spi;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Offer;

/** What the core gives a new endpoint. All of it outlives the provider. */
public record EndpointContext(
        Offer offer,
        Settings settings,
        AddressTable addresses,
        CompletionSink sends,
        CompletionSink receives,
        Scheduler scheduler,
        SharedBlocks sharedBlocks) {

    /** For a layer: the context of an endpoint beneath it, which reports to these sinks. */
    public EndpointContext beneath(CompletionSink sends, CompletionSink receives) {
        return new EndpointContext(
                requireNonNull(offer.core(), "core"), settings, addresses, sends, receives, scheduler, sharedBlocks);
    }
}
