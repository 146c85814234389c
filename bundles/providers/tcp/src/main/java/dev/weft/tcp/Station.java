package dev.weft.tcp;

import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.EndpointContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/** One endpoint's connections, and what they all work with. */
final class Station {
    final InetSocketAddress local;
    final Sink sink;
    final Poller poller;
    final SocketViews views = new SocketViews();

    /** See {@link TcpParameters#patience}. */
    final long patience;

    private final boolean takesUntagged;
    private final boolean takesTagged;
    private final Poller.Member owner;
    private final List<Connection> connections = new ArrayList<>();

    Station(InetSocketAddress local, EndpointContext context, Sink sink, Poller.Member owner) {
        this.local = local;
        this.sink = sink;
        this.owner = owner;
        patience = TcpParameters.patience(context.settings());
        takesUntagged = context.offer().capabilities().contains(Capability.MESSAGE);
        takesTagged = context.offer().capabilities().contains(Capability.TAGGED);
        poller = Poller.join(context.scheduler(), owner);
    }

    /** Whether a receive could ever match a message with these flags. */
    boolean takes(int flags) {
        return (flags & Flags.TAGGED) != 0 ? takesTagged : takesUntagged;
    }

    /** Starts connecting from the endpoint's own IP address, by which the peer will know it. */
    SocketChannel dial(InetSocketAddress remote) throws IOException {
        if (!SocketAddresses.familyOf(remote).equals(SocketAddresses.familyOf(local))) {
            throw new IOException("one address is IPv4 and the other IPv6");
        }
        SocketChannel socket = SocketChannel.open(SocketAddresses.familyOf(local));
        try {
            socket.configureBlocking(false);
            socket.bind(new InetSocketAddress(local.getAddress(), 0)).connect(remote);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    FabricException cannotReach(Peer peer, ErrorCode code, String reason) {
        return new FabricException(
                code, "cannot reach " + peer + " from " + SocketAddresses.format(local) + ": " + reason);
    }

    FabricException cannotReach(Peer peer, IOException cause) {
        ErrorCode code = cause instanceof ProtocolException ? ErrorCode.PROTOCOL : ErrorCode.PEER_UNREACHABLE;
        return cannotReach(peer, code, String.valueOf(cause.getMessage()));
    }

    FabricException timedOut(Peer peer) {
        return cannotReach(
                peer,
                ErrorCode.TIMED_OUT,
                "no connection was agreed within " + TcpParameters.CONNECT_TIMEOUT.variable());
    }

    void add(Connection connection) {
        connections.add(connection);
    }

    void remove(Connection connection) {
        connections.remove(connection);
        poller.remove(connection);
    }

    void resume() {
        for (int i = 0; i < connections.size(); i++) {
            connections.get(i).resume();
        }
    }

    void disconnect(Peer peer, FabricException cause) {
        connections.stream()
                .filter(connection -> connection.peer().equals(peer))
                .toList()
                .forEach(connection -> connection.close(cause));
    }

    void close(FabricException cause) {
        poller.leave(owner);
        List.copyOf(connections).forEach(connection -> connection.close(cause));
    }
}
