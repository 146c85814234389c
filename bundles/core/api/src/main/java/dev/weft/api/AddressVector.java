package dev.weft.api;

import java.util.Objects;
import org.osgi.annotation.versioning.ProviderType;

/** Gives each peer's address a small number for use in calls ({@code fid_av}). It serves as a table and as a map. */
@ProviderType
public interface AddressVector extends AutoCloseable {
    /** As the source of a receive, any peer ({@code FI_ADDR_UNSPEC}). */
    long ANY = -1;

    /** As the source of a completion, no peer of this vector ({@code FI_ADDR_NOTAVAIL}). */
    long UNKNOWN = -1;

    /** The number for sending to one context of a peer's {@link ScalableEndpoint} ({@code fi_rx_addr}). */
    static long receiveContext(long peer, int index) {
        return (long) Objects.checkIndex(index, 1 << Short.SIZE) << Integer.SIZE | peer;
    }

    /**
     * Adds a peer without contacting it ({@code fi_av_insert}). It gets the lowest number that is free, from 0
     * up, and an address that is already here keeps its number.
     *
     * @throws IllegalArgumentException if this is no address of the domain's provider
     */
    long insert(Address address);

    /**
     * Frees a peer's number ({@code fi_av_remove}). What is outstanding with that peer goes on, and completes with {@link
     * #UNKNOWN}. Under {@code FI_AV_REMOVE_CLEANUP} its connections are closed instead, which cancels all that.
     */
    void remove(long peer);

    /** The address of a peer ({@code fi_av_lookup}). */
    Address lookup(long peer);

    /** Throws {@link IllegalStateException} while an endpoint uses this vector. */
    @Override
    void close();
}
