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
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The way to one peer: it holds messages until there is a connection, whichever side made it, and ends with that.
 *
 * <p>A connection that the sink has stalled is not read, so its end cannot be seen. If its peer turns out to be gone it
 * is <em>retired</em>: its messages stay for later receives, while the route is free to connect again.
 */
final class RdmRoute implements Route, Handshake.Listener {
    /** A request this long after a connection was made is no leftover of a simultaneous connect. */
    private static final int SETTLED_TICKS = 10;

    private final Station station;

    private final Peer peer;
    private final InetSocketAddress remote;
    private final Consumer<RdmRoute> onEnd;
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>();
    private final Probe probe;

    private @Nullable Handshake handshake;
    private @Nullable Connection connection;
    private @Nullable Connection retired;
    private @Nullable RdmTerms theirs;
    private @Nullable FabricException dialFailure;
    private boolean connecting;

    /** Since connecting began, or since it succeeded. */
    private long ticks;

    RdmRoute(Station station, Peer peer, Consumer<RdmRoute> onEnd) {
        this.station = station;
        this.peer = peer;
        this.onEnd = onEnd;
        remote = SocketAddresses.parse(peer.address());
        probe = new Probe(station, remote);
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

    /** See {@link Connection#catchUp}. It may end this route. */
    void catchUp() {
        if (retired != null) {
            retired.catchUp();
        }
        if (connection != null) {
            connection.catchUp();
        }
    }

    /** Whether the request comes from a new endpoint at this address, so that this route's connection is dead. */
    boolean isSupersededBy(RdmTerms request) {
        return connection != null
                && (request.pid() != requireNonNull(theirs).pid() || (connection.isStalled() && ticks > SETTLED_TICKS));
    }

    /** When both sides connect at once, the request from the higher address wins. */
    boolean welcomesRequest() {
        return connection == null && (handshake == null || SocketAddresses.ORDER.compare(remote, station.local) > 0);
    }

    /** Starts using a socket on which greetings have been exchanged. */
    void adopt(SocketChannel socket, ByteOrder order, RdmTerms terms) throws IOException {
        Connection adopted = new Connection(station, socket, peer, order, terms, this::onConnectionEnd);
        stopConnecting();
        connection = adopted;
        theirs = terms;
        ticks = 0;
        station.poller.add(adopted);
        adopted.sendAll(waiting);
    }

    /** Gives up a connection whose peer is gone, but not the messages that it holds. */
    void retire(String reason) {
        FabricException cause = station.cannotReach(peer, ErrorCode.PEER_UNREACHABLE, reason);
        if (connection != null) {
            connection.retire(cause);
            retired = connection;
            connection = null;
        }
        station.sink.lost(peer, cause);
    }

    @Override
    public void greeted(SocketChannel socket, Greeting answer) throws IOException {
        if (answer.type == Greeting.Type.REQUEST) {
            throw new ProtocolException("it answered with a request of its own");
        }
        RdmTerms terms = RdmTerms.of(answer);
        if (terms.port() != station.local.getPort()) {
            throw new ProtocolException("its answer does not repeat this endpoint's port, so it is not RDM");
        } else if (answer.type == Greeting.Type.REJECT) {
            abandonHandshake(); // the peer's own request is on its way; if not, a tick dials again
        } else {
            handshake = null;
            adopt(socket, answer.order, terms);
        }
    }

    @Override
    public void failed(IOException cause) {
        handshake = null;
        giveUp(station.cannotReach(peer, cause));
    }

    void tick() {
        ticks++;
        if (!connecting) {
            checkStalled();
        } else if (dialFailure == null && ticks > station.patience) {
            giveUp(station.timedOut(peer));
        } else if (dialFailure != null || (handshake == null && !dial())) {
            giveUp(requireNonNull(dialFailure));
        }
    }

    /** Fails the messages that wait for a connection. The connections themselves are closed by the {@link Station}. */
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
            handshake =
                    new Handshake(socket, RdmTerms.request(station.local.getPort()), station.poller.scheduler(), this);
            return true;
        } catch (IOException e) {
            Closing.quietly(socket);
            dialFailure = station.cannotReach(peer, e);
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
            station.sink.lost(peer, cause);
        }
    }

    private void checkStalled() {
        if (retired != null || (connection != null && connection.isStalled())) {
            catchUp();
        }
        Connection latest = connection != null ? connection : retired;
        if (latest == null || !latest.isStalled()) {
            probe.close();
        } else if ((connection != null && connection.findsEndBehindStall())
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
}
