package dev.weft.tcp;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.Activity;
import dev.weft.spi.Closing;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Settings;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One tcp endpoint: its listening socket and a route for each peer. */
final class TcpTransport implements Transport, Activity {
    private static final int BACKLOG = 4096;

    private final Station station;
    private final Connections connections;
    private final Reception reception;
    private final Map<Peer, TcpRoute> routes = new HashMap<>();

    /** Routes whose dialling failed at once, and which progress has yet to end. */
    private final ArrayDeque<TcpRoute> stillborn = new ArrayDeque<>();

    private TcpTransport(ServerSocketChannel server, Sink sink, Scheduler scheduler, long patience) throws IOException {
        station =
                new Station((InetSocketAddress) server.getLocalAddress(), sink, scheduler, new SocketViews(), patience);
        connections = new Connections(scheduler);
        reception = new Reception(server, station, this::onRequest);
    }

    static TcpTransport open(InetSocketAddress local, Settings settings, Sink sink, Scheduler scheduler) {
        long patience =
                Duration.ofSeconds(settings.get(TcpParameters.CONNECT_TIMEOUT)).dividedBy(Scheduler.TICK);
        PortRange ports = TcpParameters.ports(settings);
        ServerSocketChannel server = null;
        try {
            server = ServerSocketChannel.open(SocketAddresses.familyOf(local));
            ports.bind(server, local, BACKLOG);
            TcpTransport transport = new TcpTransport(server, sink, scheduler, patience);
            scheduler.attach(transport);
            return transport;
        } catch (IOException e) {
            Closing.quietly(server);
            ErrorCode code = e instanceof BindException ? ErrorCode.ADDRESS_IN_USE : ErrorCode.IO;
            throw new FabricException(
                    code, "cannot listen on " + SocketAddresses.format(local) + ": " + e.getMessage(), e);
        }
    }

    @Override
    public Address address() {
        return SocketAddresses.format(station.local());
    }

    @Override
    public Route routeTo(Peer peer) {
        TcpRoute route = routes.get(peer);
        if (route == null) {
            route = addRoute(peer);
            if (!route.connect()) {
                stillborn.add(route);
                station.scheduler().requestProgress();
            }
        }
        return route;
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        TcpRoute route = routes.remove(peer);
        if (route != null) {
            route.close(cause);
        }
        connections.disconnect(peer, cause);
    }

    @Override
    public void resume() {
        connections.resume();
    }

    @Override
    public int progress() {
        int ended = stillborn.size();
        while (!stillborn.isEmpty()) {
            TcpRoute route = stillborn.removeFirst();
            if (route.equals(routes.get(route.peer()))) {
                route.tick();
            }
        }
        return ended + connections.progress();
    }

    @Override
    public boolean prepareToSleep() {
        return stillborn.isEmpty() && connections.prepareToSleep();
    }

    @Override
    public void tick() {
        reception.tick();
        List.copyOf(routes.values()).forEach(TcpRoute::tick);
    }

    @Override
    public void flush() {
        connections.flush();
    }

    @Override
    public void close(FabricException cause) {
        station.scheduler().detach(this);
        reception.close();
        routes.values().forEach(route -> route.close(cause));
        connections.close(cause);
    }

    private TcpRoute addRoute(Peer peer) {
        TcpRoute route = new TcpRoute(station, connections, peer, ended -> routes.remove(peer, ended));
        routes.put(peer, route);
        return route;
    }

    private void onRequest(SocketChannel socket, Greeting request) throws IOException {
        InetAddress host = ((InetSocketAddress) socket.getRemoteAddress()).getAddress();
        InetSocketAddress remote = new InetSocketAddress(host, request.port());
        Peer peer = station.sink().peer(SocketAddresses.format(remote));
        if (remote.equals(station.local())) {
            // An endpoint that sends to itself keeps both ends, and receives on this one.
            Handshake.send(socket, request.answer(Greeting.Type.ACCEPT));
            connections.add(new Connection(station, connections, socket, peer, request, (_, _) -> {}));
            return;
        }
        TcpRoute route = routes.get(peer);
        if (route != null && route.isSupersededBy(request)) {
            route.retire("it was restarted");
        }
        if (route != null && !route.welcomesRequest()) {
            Handshake.send(socket, request.answer(Greeting.Type.REJECT));
            throw new IOException("there is a connection with it already");
        }
        Handshake.send(socket, request.answer(Greeting.Type.ACCEPT));
        (route != null ? route : addRoute(peer)).adopt(socket, request);
    }
}
