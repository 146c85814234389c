package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.spi.AddressTable;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An endpoint's peers, by number and by address. */
final class Peers {
    private final AddressTable addresses;

    /** Weak, so that a stranger is forgotten once no connection and no held message refers to it. */
    private final Map<Address, WeakReference<Peer>> byAddress = new WeakHashMap<>();

    private @Nullable Peer[] byNumber = new Peer[8];
    private long lastKey = Peer.ANY_KEY;

    /** Those of a shared receive context, whose keys these must have. */
    private final @Nullable Peers namesakes;

    Peers(AddressTable addresses, @Nullable Peers namesakes) {
        this.namesakes = namesakes;
        this.addresses = addresses;
    }

    /** The peer with this number, if that number has been used here before. */
    @Nullable
    Peer known(long number) {
        return number >= 0 && number < byNumber.length ? byNumber[(int) number] : null;
    }

    Peer numbered(long number) {
        Peer peer = known(number);
        if (peer != null) {
            return peer;
        }
        return number >> Integer.SIZE > 0 ? context(number) : lookUp(number);
    }

    Peer at(Address address) {
        WeakReference<Peer> known = byAddress.get(address);
        Peer peer = known == null ? null : known.get();
        if (peer == null) {
            Peer namesake = namesakes == null ? null : namesakes.at(address);
            peer = new Peer(new Address(address.toString()), namesake == null ? ++lastKey : namesake.key, namesake);
            byAddress.remove(address);
            byAddress.put(peer.address(), new WeakReference<>(peer));
        }
        return peer;
    }

    /** Takes its number from a peer, and returns that peer with its other contexts. */
    List<Peer> forget(long number) {
        Peer peer = numbered(number);
        byNumber[(int) number] = null;
        List<Peer> all = Stream.concat(Stream.of(peer), Stream.of(peer.contexts).filter(Objects::nonNull))
                .toList();
        all.forEach(each -> each.number = AddressVector.UNKNOWN);
        peer.contexts = new Peer[0];
        return all;
    }

    /** See {@link AddressVector#receiveContext}. */
    private Peer context(long number) {
        Peer first = numbered(Integer.toUnsignedLong((int) number));
        int index = (int) (number >> Integer.SIZE);
        Peer peer = index < first.contexts.length ? first.contexts[index] : null;
        if (peer == null) {
            peer = at(addresses.addressOf(number));
            peer.number = number;
            first.contexts = Arrays.copyOf(first.contexts, Math.max(first.contexts.length, index + 1));
            first.contexts[index] = peer;
        }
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
