package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/** One provider's network ({@code fid_fabric}). Any thread may use it. */
@ProviderType
public interface Fabric extends AutoCloseable {
    /** Opens the domain of an offer from this fabric's provider ({@code fi_domain}). */
    Domain openDomain(Offer offer);

    @Override
    void close();
}
