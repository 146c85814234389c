package dev.weft.rxm;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.spi.Caller;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Listener;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One endpoint: the core's listener, and a link for each peer. */
final class RxmTransport implements Transport {
    private static final Logger LOG = Log.of(RxmLayer.NAME, Log.Subsystem.EP_CTRL);

    private final Station station;
    private final Listener listener;
    private final Map<Peer, Link> links = new HashMap<>();
    private final ArrayDeque<Caller> callers = new ArrayDeque<>();
    private final Runnable answerNext = this::answerNext;
    private final Runnable retry = this::retry;
    private boolean resumed;

    RxmTransport(EndpointContext context, EndpointSource core, Sink sink) {
        station = new Station(context, core, sink, new Agenda(context.scheduler(), this::tick));
        listener = core.listen(station.coreOffer(), context.settings(), context.scheduler(), this::onCall);
        station.agenda.goLast();
    }

    @Override
    public Address address() {
        return listener.address();
    }

    @Override
    public Route routeTo(Peer peer) {
        Link link = linkTo(peer);
        link.connect();
        return link;
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        Link link = links.remove(peer);
        if (link != null) {
            link.close(cause);
        }
        List.copyOf(station.connections).stream()
                .filter(connection -> connection.peer().equals(peer))
                .forEach(connection -> connection.close(cause));
    }

    @Override
    public void resume() {
        if (!resumed) {
            resumed = true;
            station.agenda.add(retry);
        }
    }

    @Override
    public void close(FabricException cause) {
        listener.close();
        while (!callers.isEmpty()) {
            callers.removeFirst().reject(Greeting.deferral());
        }
        links.values().forEach(link -> link.close(cause));
        List.copyOf(station.connections).forEach(connection -> connection.close(cause));
        station.agenda.close();
    }

    private Link linkTo(Peer peer) {
        return links.computeIfAbsent(
                peer, _ -> new Link(station, address(), peer, ended -> links.remove(peer, ended), this::onCall));
    }

    private void retry() {
        resumed = false;
        station.retryRefused();
    }

    private void tick() {
        List.copyOf(station.connections).forEach(Connection::tick);
        List.copyOf(links.values()).forEach(Link::tick);
    }

    private void onCall(Caller caller) {
        callers.add(caller);
        station.agenda.add(answerNext);
    }

    private void answerNext() {
        Caller caller = callers.removeFirst();
        Greeting theirs;
        Address sender;
        try {
            theirs = Greeting.ofRequest(caller.data(), station.bufferSize);
            sender = Greeting.sender(caller.address(), caller.data());
            Header.check(!sender.equals(address()) || theirs.equals(station.self), "it claims this endpoint's address");
        } catch (FabricException e) {
            if (!Greeting.isKnock(caller.data())) {
                LOG.log(Level.WARNING, "rejected a connection from {0}: {1}", caller.address(), e.getMessage());
            }
            caller.reject(Greeting.refusal());
            return;
        }
        Peer peer = station.sink.peer(sender);
        if (sender.equals(address())) {
            // An endpoint that sends to itself keeps both ends, and receives on this one.
            new Connection(station, peer, null).accept(caller, theirs);
        } else {
            linkTo(peer).answer(caller, theirs);
        }
    }
}
