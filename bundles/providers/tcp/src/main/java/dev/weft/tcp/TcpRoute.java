package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.Closing;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The way to one peer: it holds messages until there is a connection, whichever side made it, and ends with that.
 *
 * <p>A connection that the sink has stalled is not read, so its end cannot be seen. If its peer turns out to be gone it
 * is <em>retired</em>: its messages stay for later receives, while the route is free to connect again.
 */
final class TcpRoute implements Route, Handshake.Listener {
    /** A request this long after a connection was made is no leftover of a simultaneous connect. */
    private static final int SETTLED_TICKS = 10;

    /** The order that settles a simultaneous connect: by IP address, then by port. */
    private static final Comparator<InetSocketAddress> ORDER = Comparator.comparing(
                    (InetSocketAddress socket) -> socket.getAddress().getAddress(), Arrays::compareUnsigned)
            .thenComparingInt(InetSocketAddress::getPort);

    private final Station station;
    private final Connections connections;
    private final Peer peer;
    private final InetSocketAddress remote;
    private final Consumer<TcpRoute> onEnd;
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>();
    private final Probe probe;

    private @Nullable Handshake handshake;
    private @Nullable Connection connection;
    private @Nullable Connection retired;
    private @Nullable Greeting theirs;
    private @Nullable FabricException dialFailure;
    private boolean connecting;

    /** Since connecting began, or since it succeeded. */
    private long ticks;

    TcpRoute(Station station, Connections connections, Peer peer, Consumer<TcpRoute> onEnd) {
        this.station = station;
        this.connections = connections;
        this.peer = peer;
        this.onEnd = onEnd;
        remote = SocketAddresses.parse(peer.address());
        probe = new Probe(station, remote);
    }

    Peer peer() {
        return peer;
    }

    /** Starts connecting, and returns false if that failed at once, which the next {@link #tick} reports. */
    boolean connect() {
        connecting = true;
        ticks = 0;
        return dial();
    }

    @Override
    public void send(Outbound message) {
        if (connection != null) {
            connection.send(message);
            return;
        }
        waiting.add(message);
        if (!connecting) {
            connect();
        }
    }

    /** Whether the request comes from a new endpoint at this address, so that this route's connection is dead. */
    boolean isSupersededBy(Greeting request) {
        return connection != null
                && (request.pid() != requireNonNull(theirs).pid() || (connection.isStalled() && ticks > SETTLED_TICKS));
    }

    /** When both sides connect at once, the request from the higher address wins. */
    boolean welcomesRequest() {
        return connection == null && (handshake == null || ORDER.compare(remote, station.local()) > 0);
    }

    /** Starts using a socket on which greetings have been exchanged. */
    void adopt(SocketChannel socket, Greeting greeting) throws IOException {
        Connection adopted = new Connection(station, connections, socket, peer, greeting, this::onConnectionEnd);
        stopConnecting();
        connection = adopted;
        theirs = greeting;
        ticks = 0;
        connections.add(adopted);
        while (!waiting.isEmpty()) {
            adopted.send(waiting.removeFirst());
        }
    }

    /** Gives up a connection whose peer is gone, but not the messages that it holds. */
    void retire(String reason) {
        FabricException cause = unreachable(ErrorCode.PEER_UNREACHABLE, reason);
        if (connection != null) {
            connection.stopWriting(cause);
            retired = connection;
            connection = null;
        }
        station.sink().lost(peer, cause);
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
        giveUp(unreachable(code, String.valueOf(cause.getMessage())));
    }

    void tick() {
        ticks++;
        if (!connecting) {
            checkStalled();
        } else if (dialFailure == null && ticks > station.patience()) {
            giveUp(unreachable(
                    ErrorCode.TIMED_OUT,
                    "no connection was agreed within " + TcpParameters.CONNECT_TIMEOUT.variable()));
        } else if (dialFailure != null || (handshake == null && !dial())) {
            giveUp(requireNonNull(dialFailure));
        }
    }

    /** Fails the messages that wait for a connection. The connections themselves are closed by {@link Connections}. */
    void close(FabricException cause) {
        stopConnecting();
        probe.close();
        while (!waiting.isEmpty()) {
            waiting.removeFirst().fail(cause);
        }
    }

    private boolean dial() {
        SocketChannel socket = null;
        try {
            socket = station.dial(remote);
            handshake = new Handshake(socket, Greeting.request(station.local().getPort()), station.scheduler(), this);
            return true;
        } catch (IOException e) {
            Closing.quietly(socket);
            dialFailure = unreachable(ErrorCode.PEER_UNREACHABLE, String.valueOf(e.getMessage()));
            return false;
        }
    }

    private void onConnectionEnd(Connection ended, FabricException cause) {
        if (ended.equals(connection)) {
            connection = null;
            giveUp(cause);
        } else if (ended.equals(retired)) {
            retired = null;
            if (connection == null && !connecting) {
                giveUp(cause);
            }
        }
    }

    private void giveUp(FabricException cause) {
        close(cause);
        if (retired == null) {
            onEnd.accept(this);
            station.sink().lost(peer, cause);
        }
    }

    private void checkStalled() {
        Connection latest = connection != null ? connection : retired;
        if (latest == null || !latest.isStalled()) {
            probe.close();
        } else if ((connection != null && !connection.canWrite())
                || (requireNonNull(theirs).listens() && probe.findsPeerGone())) {
            retire("it has closed or died");
        }
    }

    private void stopConnecting() {
        abandonHandshake();
        connecting = false;
        dialFailure = null;
    }

    private void abandonHandshake() {
        if (handshake != null) {
            handshake.abandon();
            handshake = null;
        }
    }

    private FabricException unreachable(ErrorCode code, String reason) {
        return new FabricException(
                code, "cannot reach " + peer + " from " + SocketAddresses.format(station.local()) + ": " + reason);
    }
}
