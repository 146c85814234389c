package dev.weft.udp;

import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.engine.net.RawSocketAddress;
import dev.weft.engine.net.SocketAddresses;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** The peers that were heard from lately, so that a datagram needs no text of its address. Strangers push out the rest. */
final class Sources {
    private static final int MOST = 4096;

    private final Sink sink;
    private final LinkedHashMap<Object, Peer> recent = new LinkedHashMap<>(16, 0.75f, true);
    private final Name probe = new Name();

    Sources(Sink sink) {
        this.sink = sink;
    }

    Peer at(InetSocketAddress address) {
        Peer peer = recent.get(address);
        return peer != null ? peer : remember(address, address);
    }

    /** The peer at a {@link RawSocketAddress}. */
    Peer named(Slab name) {
        Peer peer = recent.get(probe.read(name));
        return peer != null
                ? peer
                : remember(
                        new Name().read(name),
                        RawSocketAddress.decode(name.segment().toArray(ValueLayout.JAVA_BYTE)));
    }

    private Peer remember(Object key, InetSocketAddress address) {
        if (recent.size() == MOST) {
            recent.pollFirstEntry();
        }
        Peer peer = sink.peer(SocketAddresses.format(address));
        recent.put(key, peer);
        return peer;
    }

    /** The words of a raw address that hold its port and host. */
    private static final class Name {
        private long first;
        private long second;
        private long third;

        Name read(Slab name) {
            first = name.get(0);
            second = name.get(Long.BYTES);
            third = name.get(2 * Long.BYTES);
            return this;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Name name && first == name.first && second == name.second && third == name.third;
        }

        @Override
        public int hashCode() {
            return Long.hashCode((first * 31 + second) * 31 + third);
        }
    }
}
