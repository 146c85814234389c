package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * One queue of {@link Limit#SENDS_PER_PEER} outstanding operations for all the endpoints that share it, whichever their
 * peers ({@code fi_stx_context}). Operations are still posted on the endpoints.
 */
@ProviderType
public interface SharedTransmitContext extends AutoCloseable {
    /** Throws {@link IllegalStateException} while an endpoint uses this context. */
    @Override
    void close();
}
