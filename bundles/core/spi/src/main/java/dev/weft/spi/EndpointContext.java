package dev.weft.spi;

import dev.weft.api.Offer;

/** What the core gives a new endpoint. All of it outlives the provider. */
public record EndpointContext(
        Offer offer,
        AddressTable addresses,
        CompletionSink sends,
        CompletionSink receives,
        Scheduler scheduler,
        SharedBlocks sharedBlocks) {}
