package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.spi.Buffers;
import java.util.ArrayDeque;
import java.util.List;

/** A transport that loops back to its own sink, and moves only as many bytes as the test says. */
final class Wire implements Transport {
    static final Address ADDRESS = new Address("wire");

    final Sink sink;
    int resumes;

    /** Once set, a send fails with it and loses the peer. */
    FabricException failure;

    private final ArrayDeque<Outbound> outgoing = new ArrayDeque<>();
    private Inbound incoming;

    Wire(Sink sink) {
        this.sink = sink;
    }

    /** Moves up to this many bytes of the oldest message, and returns how many it moved. */
    long move(long most) {
        Outbound message = outgoing.getFirst();
        if (incoming == null) {
            incoming = sink.begin(sink.peer(ADDRESS), message.flags(), message.tag(), message.data(), message.length());
        }
        byte[] bytes = new byte[(int) Math.min(most, message.remaining())];
        message.read((at, from, offset, length) -> Buffers.copy(from, offset, bytes, at, length), 0, bytes.length);
        incoming.write(bytes, 0, bytes.length);
        if (message.remaining() == 0) {
            outgoing.removeFirst().complete();
            incoming.complete();
            incoming = null;
        }
        return bytes.length;
    }

    @Override
    public Address address() {
        return ADDRESS;
    }

    @Override
    public Route routeTo(Peer peer) {
        return message -> {
            if (failure == null) {
                outgoing.add(message);
            } else {
                message.fail(failure);
                sink.lost(peer, failure);
            }
        };
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        close(cause);
    }

    @Override
    public void resume() {
        resumes++;
    }

    @Override
    public void close(FabricException cause) {
        if (incoming != null) {
            incoming.fail(cause);
            incoming = null;
        }
        List<Outbound> left = List.copyOf(outgoing);
        outgoing.clear();
        left.forEach(message -> message.fail(cause));
    }
}
