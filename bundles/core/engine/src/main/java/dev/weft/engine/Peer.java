package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import org.jspecify.annotations.Nullable;

/** Another endpoint. It belongs to the engine, so that it outlives any connection, and compares by identity. */
public final class Peer {
    /** The key of no peer: a receive from any source. */
    static final long ANY_KEY = 0;

    private final Address address;

    /** Unique in its endpoint, and known before the program gives the peer a number. */
    final long key;

    long number = AddressVector.UNKNOWN;

    @Nullable
    Route route;

    int outstandingSends;
    long heldBytes;
    int fetches;

    Peer(Address address, long key) {
        this.address = address;
        this.key = key;
    }

    public Address address() {
        return address;
    }

    @Override
    public String toString() {
        return address.text();
    }
}
