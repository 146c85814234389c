package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.spi.AddressTable;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** An endpoint's peers, by number and by address. */
final class Peers {
    private final AddressTable addresses;

    /** Weak, so that a stranger is forgotten once no connection and no held message refers to it. */
    private final Map<Address, WeakReference<Peer>> byAddress = new WeakHashMap<>();

    private @Nullable Peer[] byNumber = new Peer[8];
    private long lastKey = Peer.ANY_KEY;

    Peers(AddressTable addresses) {
        this.addresses = addresses;
    }

    /** The peer with this number, if that number has been used here before. */
    @Nullable
    Peer known(long number) {
        return number >= 0 && number < byNumber.length ? byNumber[(int) number] : null;
    }

    Peer numbered(long number) {
        Peer peer = known(number);
        return peer != null ? peer : lookUp(number);
    }

    Peer at(Address address) {
        WeakReference<Peer> known = byAddress.get(address);
        Peer peer = known == null ? null : known.get();
        if (peer == null) {
            peer = new Peer(new Address(address.text()), ++lastKey);
            byAddress.remove(address);
            byAddress.put(peer.address(), new WeakReference<>(peer));
        }
        return peer;
    }

    /** The peer's number, which the program may have given it since it first wrote. */
    long numberOf(Peer peer) {
        if (peer.number == AddressVector.UNKNOWN) {
            peer.number = addresses.numberOf(peer.address());
        }
        return peer.number;
    }

    /** Takes its number from a peer, and returns that peer. */
    Peer forget(long number) {
        Peer peer = numbered(number);
        byNumber[(int) number] = null;
        peer.number = AddressVector.UNKNOWN;
        return peer;
    }

    private Peer lookUp(long number) {
        Peer peer = at(addresses.addressOf(number));
        if (number >= byNumber.length) {
            byNumber = Arrays.copyOf(byNumber, 2 * (int) number);
        }
        byNumber[(int) number] = peer;
        peer.number = number;
        return peer;
    }
}
