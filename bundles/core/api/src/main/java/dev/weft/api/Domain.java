package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/** A provider's resources on one interface, with one rule for threading and progress ({@code fid_domain}). */
@ProviderType
public interface Domain extends AutoCloseable {
    Offer offer();

    AddressVector openAddressVector();

    CompletionQueue openCompletionQueue();

    /**
     * Opens an endpoint that is ready for use ({@code fi_endpoint}, {@code fi_ep_bind} and {@code fi_enable}).
     *
     * @throws FabricException if the system refuses, as with a port that is taken
     */
    Endpoint openEndpoint(AddressVector peers, CompletionQueue sends, CompletionQueue receives);

    default Endpoint openEndpoint(AddressVector peers, CompletionQueue completions) {
        return openEndpoint(peers, completions, completions);
    }

    /**
     * Allocates zeroed memory that any thread may use, and that this domain moves fastest.
     *
     * @throws FabricException if there is not that much
     */
    DomainMemory allocate(long size);

    /** Any thread may call this, whatever the domain's threading. */
    @Override
    void close();
}
