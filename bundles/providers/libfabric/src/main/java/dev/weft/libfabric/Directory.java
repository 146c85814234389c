package dev.weft.libfabric;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.spi.AddressTable;
import java.util.Arrays;

/** One endpoint's peers, by Weft's numbers and by the library's. */
final class Directory {
    /** {@code FI_ADDR_UNSPEC}. */
    static final long ANY = -1;

    /** A vector that gives numbers beyond this is no table, and its completions name no source. */
    private static final int MOST_INDEXED = 1 << 24;

    private final Port port;
    private final AddressTable addresses;
    private final Address own;
    private long[] indices = {};
    private long[] numbers = {};

    Directory(Port port, AddressTable addresses, Address own) {
        this.port = port;
        this.addresses = addresses;
        this.own = own;
    }

    /** The library's number for an address, or a {@link FabricException}. */
    long indexOf(Address peer) {
        NativeVector vector = port.vector;
        if (vector == null) {
            return ANY;
        } else if (!Names.areOfOneKind(own, peer)) {
            throw unreachable(peer, "its address is of another kind than " + own);
        } else if (!Neighbours.introduce(port, peer)) {
            throw unreachable(peer, "it has closed");
        }
        return vector.indexOf(peer);
    }

    /** The number to send to, for a peer that has an index. */
    long destinationOf(Peer peer) {
        NativeVector vector = port.vector;
        long context = Scalable.contextOf(peer.address());
        if (vector == null) {
            return ANY;
        } else if (context > 0 && (context >= port.info.contexts() || !port.info.has(Fi.NAMED_RX_CTX))) {
            throw unreachable(peer.address(), "no endpoint of this offer has such a context");
        }
        return context << (Long.SIZE - Scalable.CONTEXT_BITS)
                | vector.indexOf(Neighbours.forSending(port, Scalable.endpointOf(peer.address())));
    }

    /** The index for Weft's number; {@link IllegalArgumentException} if no peer has that. */
    long indexOf(long number) {
        if (number >= 0 && number < indices.length && indices[(int) number] != ANY) {
            return indices[(int) number];
        }
        long index = indexOf(Scalable.endpointOf(addresses.addressOf(number)));
        indices = with(indices, number, index);
        numbers = with(numbers, index, Integer.toUnsignedLong((int) number)); // all contexts are one source
        return index;
    }

    long numberOf(long index) {
        if (port.vector == null) {
            return Endpoint.CONNECTED_PEER;
        }
        return index >= 0 && index < numbers.length ? numbers[(int) index] : AddressVector.UNKNOWN;
    }

    void forget(long number) {
        if (number < indices.length) {
            numbers = with(numbers, indices[(int) number], AddressVector.UNKNOWN);
            indices[(int) number] = ANY;
        }
    }

    static FabricException unreachable(Address peer, String reason) {
        return new FabricException(ErrorCode.PEER_UNREACHABLE, "cannot reach " + peer + ": " + reason);
    }

    private static long[] with(long[] table, long at, long value) {
        if (at < 0 || at >= MOST_INDEXED) {
            return table;
        }
        long[] grown = table;
        if (at >= table.length) {
            grown = Arrays.copyOf(table, 2 * (int) at + 1);
            Arrays.fill(grown, table.length, grown.length, ANY);
        }
        grown[(int) at] = value;
        return grown;
    }
}
