package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/** Gives each peer's address a small number for use in calls ({@code fid_av}, as a table). */
@ProviderType
public interface AddressVector extends AutoCloseable {
    /** As the source of a receive, any peer ({@code FI_ADDR_UNSPEC}). */
    long ANY = -1;

    /** As the source of a completion, no peer of this vector ({@code FI_ADDR_NOTAVAIL}). */
    long UNKNOWN = -1;

    /**
     * Adds a peer without contacting it ({@code fi_av_insert}). Numbers count up from 0, and an address that is already
     * here keeps its number.
     *
     * @throws IllegalArgumentException if this is no address of the domain's provider
     */
    long insert(Address address);

    /** The address of a peer ({@code fi_av_lookup}). */
    Address lookup(long peer);

    /** Throws {@link IllegalStateException} while an endpoint uses this vector. */
    @Override
    void close();
}
