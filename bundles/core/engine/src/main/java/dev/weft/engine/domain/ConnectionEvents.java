package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.Endpoint;
import dev.weft.api.Event;
import dev.weft.api.FabricException;
import dev.weft.spi.AddressTable;
import dev.weft.spi.ConnectionObserver;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Turns what a provider says of one connection into events, and is that endpoint's table of one address. */
final class ConnectionEvents implements ConnectionObserver, AddressTable {
    private final EventQueueHandle queue;
    private final Address peer;
    private @Nullable Endpoint endpoint;
    private boolean ended;

    ConnectionEvents(EventQueueHandle queue, Address peer) {
        this.queue = queue;
        this.peer = peer;
    }

    static ByteBuffer view(byte[] data) {
        return ByteBuffer.wrap(data).asReadOnlyBuffer();
    }

    void belongTo(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public void connected(byte[] data) {
        queue.add(new Event.Connected(requireNonNull(endpoint), view(data)));
    }

    @Override
    public void ended(FabricException cause, byte[] data) {
        if (!ended) {
            ended = true;
            queue.add(new Event.Ended(requireNonNull(endpoint), cause, view(data)));
        }
    }

    @Override
    public Address addressOf(long number) {
        if (number != Endpoint.CONNECTED_PEER) {
            throw new IllegalArgumentException("a connected endpoint has only the peer CONNECTED_PEER, not " + number);
        }
        return peer;
    }

    @Override
    public long numberOf(Address address) {
        return Endpoint.CONNECTED_PEER;
    }
}
