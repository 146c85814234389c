package dev.weft.tcp;

import dev.weft.api.Address;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.Closing;
import dev.weft.spi.ConnectionObserver;
import dev.weft.spi.EndpointContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A connected endpoint: one connection, made once. It holds what is posted until that stands. */
final class MsgTransport implements Transport, Route, Handshake.Listener, Poller.Member {
    private static final byte[] NO_DATA = {};

    private final Station station;
    private final Peer peer;
    private final ConnectionObserver observer;
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>();

    private InetSocketAddress local;
    private @Nullable Handshake handshake;
    private @Nullable Connection connection;
    private @Nullable FabricException closure;
    private long ticks;

    MsgTransport(InetSocketAddress local, EndpointContext context, Sink sink, ConnectionObserver observer) {
        this.local = local;
        this.observer = observer;
        peer = sink.peer(context.addresses().addressOf(Endpoint.CONNECTED_PEER));
        station = new Station(local, context, sink, this);
    }

    MsgTransport connect(byte[] data) {
        SocketChannel socket = null;
        try {
            socket = station.dial(SocketAddresses.parse(peer.address()));
            local = (InetSocketAddress) socket.getLocalAddress();
            handshake = new Handshake(
                    socket,
                    new Greeting(Greeting.Type.REQUEST, Greeting.Mark.CONNECTED, data),
                    station.poller.scheduler(),
                    this);
        } catch (IOException e) {
            Closing.quietly(socket);
            station.poller.defer(() -> failed(e));
        }
        return this;
    }

    /** Writing may start at once, and reading once the observer has heard of the connection. */
    MsgTransport accept(Handshake caller, ByteOrder order, byte[] data) {
        try {
            Handshake.send(caller.socket(), new Greeting(Greeting.Type.ACCEPT, data));
            Connection accepted = adopt(caller.socket(), order);
            station.poller.defer(() -> begin(accepted, NO_DATA));
        } catch (IOException e) {
            caller.abandon();
            station.poller.defer(() -> failed(e));
        }
        return this;
    }

    @Override
    public Address address() {
        return SocketAddresses.format(local);
    }

    @Override
    public Route routeTo(Peer peer) {
        return this;
    }

    @Override
    public void send(Outbound operation) {
        if (connection != null) {
            connection.send(operation);
        } else if (closure != null) {
            operation.fail(closure);
        } else {
            waiting.add(operation);
        }
    }

    @Override
    public void cork() {
        if (connection != null) {
            connection.cork();
        }
    }

    @Override
    public void uncork() {
        if (connection != null) {
            connection.uncork();
        }
    }

    @Override
    public void resume() {
        station.resume();
    }

    @Override
    public void greeted(SocketChannel socket, Greeting answer) throws IOException {
        switch (answer.type) {
            case ACCEPT -> begin(adopt(socket, answer.order), answer.data);
            case REJECT -> end(station.cannotReach(peer, ErrorCode.REJECTED, "it rejected the request"), answer.data);
            case REQUEST -> throw new ProtocolException("it answered with a request of its own");
        }
    }

    @Override
    public void failed(IOException cause) {
        end(station.cannotReach(peer, cause), NO_DATA);
    }

    @Override
    public void tick() {
        if (connection != null && connection.isStalled()) {
            connection.catchUp();
        }
        if (handshake != null && ++ticks > station.patience) {
            end(station.timedOut(peer), NO_DATA);
        } else if (connection != null && connection.findsEndBehindStall()) {
            connection.retire(station.cannotReach(peer, ErrorCode.PEER_UNREACHABLE, "it has closed or died"));
        }
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        close(cause);
    }

    @Override
    public void close(FabricException cause) {
        closure = cause;
        connection = null;
        if (handshake != null) {
            handshake.abandon();
            handshake = null;
        }
        station.close(cause);
        while (!waiting.isEmpty()) {
            waiting.removeFirst().fail(cause);
        }
    }

    private Connection adopt(SocketChannel socket, ByteOrder order) throws IOException {
        Connection adopted = new Connection(station, socket, peer, order, null, (_, cause) -> end(cause, NO_DATA));
        handshake = null;
        connection = adopted;
        return adopted;
    }

    private void begin(Connection adopted, byte[] data) {
        if (closure == null) {
            station.poller.add(adopted);
            observer.connected(data);
            adopted.sendAll(waiting);
        }
    }

    private void end(FabricException cause, byte[] data) {
        if (closure == null) {
            close(cause);
            station.sink.lost(peer, cause);
            observer.ended(cause, data);
        }
    }
}
