package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/** Receives that take messages from any of the endpoints that share them ({@code fi_srx_context}). */
@ProviderType
public interface SharedReceiveContext extends ReceiveContext, AutoCloseable {
    /** Cancels the receives. It throws {@link IllegalStateException} while an endpoint uses this context. */
    @Override
    void close();
}
