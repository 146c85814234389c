package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import org.osgi.annotation.versioning.ProviderType;

/** An address vector as an endpoint reads it. Its addresses are canonical. */
@ProviderType
public interface AddressTable {
    /** The peer's address; throws {@link IllegalArgumentException} if no peer has this number. */
    Address addressOf(long peer);

    /** The same with the secret that it was inserted with, which {@link #addressOf} leaves out. */
    default Address wholeAddressOf(long peer) {
        return addressOf(peer);
    }

    /** The peer's number, or {@link AddressVector#UNKNOWN}. */
    long numberOf(Address address);
}
