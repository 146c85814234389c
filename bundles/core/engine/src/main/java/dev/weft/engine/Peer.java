package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Another endpoint. It belongs to the engine, so that it outlives any connection, and compares by identity. */
public final class Peer {
    /** The key of no peer: a receive from any source. */
    static final long ANY_KEY = 0;

    /** A count that stays negative, however many messages follow. */
    static final long UNCOUNTED = Long.MIN_VALUE;

    private final Address address;

    /** For the sink that gave out this peer, if that is not the engine's. */
    public @Nullable Object attachment;

    /** What receives know it by, also before the program gives it a number. */
    final long key;

    /** Keeps that key in use, where endpoints share their receives. */
    final @Nullable Peer namesake;

    long number = AddressVector.UNKNOWN;

    /** The way to it, once there is one. */
    @Nullable
    Route carrier;

    /** The same, unless {@link Dispatcher} must see each operation. */
    @Nullable
    Route route;

    @Nullable
    Route corked;

    /** The operations that wait behind a fence. */
    final ArrayDeque<Operation> fenced = new ArrayDeque<>(0);

    /** The other contexts of its scalable endpoint that have been sent to, by index. */
    @Nullable
    Peer[] contexts = {};

    /** The messages so far, for {@link Numbering}. */
    long sent;

    long arrived;

    int outstanding;
    long heldBytes;

    @Nullable
    Refusal refusal;

    int fetches;

    Peer(Address address, long key, @Nullable Peer namesake) {
        this.address = address;
        this.key = key;
        this.namesake = namesake;
    }

    public Address address() {
        return address;
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
