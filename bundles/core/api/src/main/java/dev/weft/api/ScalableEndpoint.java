package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Several endpoints under one address, each a transmit and a receive context with queues of its own ({@code
 * fi_scalable_ep}). Peers see all as one source, and pick where they send with {@link AddressVector#receiveContext}.
 */
@ProviderType
public interface ScalableEndpoint extends AutoCloseable {
    Address address();

    /** One of the contexts ({@code fi_tx_context} and {@code fi_rx_context}). */
    Endpoint context(int index);

    @Override
    void close();
}
