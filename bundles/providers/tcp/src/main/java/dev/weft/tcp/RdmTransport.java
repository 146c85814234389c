package dev.weft.tcp;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.EndpointContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A reliable datagram endpoint: its listening socket and a route for each peer. */
final class RdmTransport implements Transport, Poller.Member {
    private final Reception reception;
    private final Station station;
    private final Map<Peer, RdmRoute> routes = new HashMap<>();

    RdmTransport(InetSocketAddress local, EndpointContext context, Sink sink) {
        reception = Reception.open(local, context.settings(), context.scheduler(), this::onRequest);
        station = new Station(reception.address(), context, sink, this);
    }

    @Override
    public Address address() {
        return SocketAddresses.format(station.local);
    }

    @Override
    public Route routeTo(Peer peer) {
        RdmRoute known = routes.get(peer);
        if (known != null) {
            return known;
        }
        RdmRoute route = addRoute(peer);
        if (!route.connect()) {
            station.poller.defer(() -> {
                if (route.equals(routes.get(peer))) {
                    route.tick();
                }
            });
        }
        return route;
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        RdmRoute route = routes.remove(peer);
        if (route != null) {
            route.close(cause);
        }
        station.disconnect(peer, cause);
    }

    @Override
    public void resume() {
        station.resume();
    }

    @Override
    public void tick() {
        reception.tick();
        List.copyOf(routes.values()).forEach(RdmRoute::tick);
    }

    @Override
    public void close(FabricException cause) {
        reception.close();
        routes.values().forEach(route -> route.close(cause));
        routes.clear();
        station.close(cause);
    }

    private RdmRoute addRoute(Peer peer) {
        RdmRoute route = new RdmRoute(station, peer, ended -> routes.remove(peer, ended));
        routes.put(peer, route);
        return route;
    }

    private void onRequest(Handshake handshake, InetSocketAddress origin, Greeting request) throws IOException {
        RdmTerms terms;
        try {
            terms = RdmTerms.of(request);
        } catch (ProtocolException e) {
            handshake.reject(new Greeting(Greeting.Type.REJECT, new byte[0]));
            throw e;
        }
        SocketChannel socket = handshake.socket();
        InetSocketAddress remote = new InetSocketAddress(origin.getAddress(), terms.port());
        Peer peer = station.sink.peer(SocketAddresses.format(remote));
        if (remote.equals(station.local)) {
            // An endpoint that sends to itself keeps both ends, and receives on this one.
            Handshake.send(socket, terms.answer(Greeting.Type.ACCEPT));
            station.poller.add(new Connection(station, socket, peer, request.order, terms, (_, _) -> {}));
            return;
        }
        if (routes.containsKey(peer)) {
            routes.get(peer).catchUp();
        }
        RdmRoute route = routes.get(peer);
        if (route != null && route.isSupersededBy(terms)) {
            route.retire("it was restarted");
        }
        if (route != null && !route.welcomesRequest()) {
            handshake.reject(terms.answer(Greeting.Type.REJECT));
            throw new IOException("there is a connection with it already");
        }
        Handshake.send(socket, terms.answer(Greeting.Type.ACCEPT));
        (route != null ? route : addRoute(peer)).adopt(socket, request.order, terms);
    }
}
