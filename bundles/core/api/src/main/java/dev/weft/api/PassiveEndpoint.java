package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/** Listens for connections ({@code fid_pep}). */
@ProviderType
public interface PassiveEndpoint extends AutoCloseable {
    Address address();

    /** Stops listening, and turns away the requests that have no answer yet. Connections that stand go on. */
    @Override
    void close();
}
