package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.spi.Closing;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way to one peer: it holds messages until there is a connection, whichever side made it, and ends with that. */
final class TcpRoute implements Route, Handshake.Listener {
    private final Station station;
    private final Connections connections;
    private final Peer peer;
    private final InetSocketAddress remote;
    private final Consumer<TcpRoute> onEnd;
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>();
    private final Probe probe;

    private @Nullable Handshake handshake;
    private @Nullable Connection connection;
    private @Nullable FabricException failure;
    private int pid;
    private long ticksLeft = Station.patience();

    TcpRoute(Station station, Connections connections, Peer peer, Consumer<TcpRoute> onEnd) {
        this.station = station;
        this.connections = connections;
        this.peer = peer;
        this.onEnd = onEnd;
        remote = TcpAddresses.parse(peer.address());
        probe = new Probe(station, remote);
    }

    Peer peer() {
        return peer;
    }

    /** Starts connecting, and returns false if that failed at once; progress must then call {@link #tick}. */
    boolean dial() {
        SocketChannel socket = null;
        try {
            socket = station.dial(remote);
            handshake = new Handshake(socket, Greeting.request(station.local().getPort()), station.scheduler(), this);
            return true;
        } catch (IOException e) {
            Closing.quietly(socket);
            failure = unreachable(ErrorCode.PEER_UNREACHABLE, String.valueOf(e.getMessage()));
            return false;
        }
    }

    @Override
    public void send(Outbound message) {
        if (connection != null) {
            connection.send(message);
        } else {
            waiting.add(message);
        }
    }

    /** Whether the request comes from a new process at this address, so that this route's connection is dead. */
    boolean isSupersededBy(Greeting request) {
        return connection != null && request.pid() != pid;
    }

    /** When both sides connect at once, the request from the higher address wins. */
    boolean welcomesRequest() {
        return connection == null && (handshake == null || TcpAddresses.ORDER.compare(remote, station.local()) > 0);
    }

    /** Starts using a socket on which greetings have been exchanged. */
    void adopt(SocketChannel socket, Greeting theirs) throws IOException {
        Connection adopted = new Connection(station, connections, socket, peer, theirs, this::end);
        abandonHandshake();
        connection = adopted;
        failure = null;
        pid = theirs.pid();
        connections.add(adopted);
        while (!waiting.isEmpty()) {
            adopted.send(waiting.removeFirst());
        }
    }

    @Override
    public void greeted(SocketChannel socket, Greeting answer) throws IOException {
        switch (answer.type()) {
            case ACCEPT -> {
                handshake = null;
                adopt(socket, answer);
            }
            case REJECT -> abandonHandshake(); // the peer's own request is on its way; if not, a tick dials again
            case REQUEST -> throw new ProtocolException("it answered with a request of its own");
        }
    }

    @Override
    public void failed(IOException cause) {
        handshake = null;
        ErrorCode code = cause instanceof ProtocolException ? ErrorCode.PROTOCOL : ErrorCode.PEER_UNREACHABLE;
        end(unreachable(code, String.valueOf(cause.getMessage())));
    }

    void tick() {
        if (connection != null) {
            checkStalled(connection);
        } else if (failure == null && --ticksLeft < 0) {
            end(unreachable(ErrorCode.TIMED_OUT, "no connection was agreed within -D" + Station.PATIENCE_PROPERTY));
        } else if (failure != null || (handshake == null && !dial())) {
            end(requireNonNull(failure));
        }
    }

    /** Fails what is outstanding and tells the sink. */
    void end(FabricException cause) {
        close(cause);
        onEnd.accept(this);
        station.sink().lost(peer, cause);
    }

    void close(FabricException cause) {
        abandonHandshake();
        probe.close();
        if (connection != null) {
            connection.close(cause);
        }
        while (!waiting.isEmpty()) {
            waiting.removeFirst().fail(cause);
        }
    }

    /** A stalled connection is not read, so its end cannot be seen. Its messages stay, for receives that come later. */
    private void checkStalled(Connection current) {
        if (!current.isStalled()) {
            probe.close();
        } else if (probe.findsPeerGone()) {
            FabricException cause = unreachable(ErrorCode.PEER_UNREACHABLE, "it has closed or died");
            current.stopWriting(cause);
            station.sink().lost(peer, cause);
        }
    }

    private void abandonHandshake() {
        if (handshake != null) {
            handshake.abandon();
            handshake = null;
        }
    }

    private FabricException unreachable(ErrorCode code, String reason) {
        return new FabricException(
                code, "cannot reach " + peer + " from " + TcpAddresses.format(station.local()) + ": " + reason);
    }
}
