package dev.weft.cli.pingpong;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.ConnectionRequest;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.EndpointType;
import dev.weft.api.Event;
import dev.weft.api.EventQueue;
import dev.weft.api.Fabric;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.PassiveEndpoint;
import dev.weft.api.Place;
import dev.weft.api.Registry;
import java.io.IOException;
import java.time.Duration;

/** An endpoint that has met the other side's. */
record Session(Fabric fabric, Domain domain, CompletionQueue queue, Endpoint endpoint, long peer)
        implements AutoCloseable {
    private static final byte[] NO_DATA = {};
    private static final Duration GLANCE = Duration.ofMillis(100);

    private interface Meeting {
        Session meet(Fabric fabric, Domain domain, CompletionQueue queue) throws IOException, InterruptedException;
    }

    /** The server tells its name first. */
    static Session serve(Registry registry, Offer offer, Control control) throws IOException, InterruptedException {
        return open(registry, offer, (fabric, domain, queue) -> {
            if (offer.endpointType() == EndpointType.CONNECTED) {
                return new Session(fabric, domain, queue, accept(domain, queue, control), Endpoint.CONNECTED_PEER);
            }
            AddressVector peers = domain.openAddressVector();
            Endpoint endpoint = domain.openEndpoint(peers, queue);
            control.sendName(endpoint.address());
            return new Session(fabric, domain, queue, endpoint, peers.insert(control.receiveName()));
        });
    }

    /** The client takes the offer that reaches that name. */
    static Session join(Registry registry, Hints.Builder hints, Control control)
            throws IOException, InterruptedException {
        Address server = control.receiveName();
        Offer offer = registry.offers(
                        hints.destination(new Place(server.text(), null)).build())
                .getFirst();
        return open(registry, offer, (fabric, domain, queue) -> {
            if (offer.endpointType() == EndpointType.CONNECTED) {
                return new Session(
                        fabric, domain, queue, connect(domain, queue, control, server), Endpoint.CONNECTED_PEER);
            }
            AddressVector peers = domain.openAddressVector();
            Endpoint endpoint = domain.openEndpoint(peers, queue);
            control.sendName(endpoint.address());
            return new Session(fabric, domain, queue, endpoint, peers.insert(server));
        });
    }

    @Override
    public void close() {
        fabric.close();
    }

    @Override
    public String toString() {
        return domain.offer().provider() + " at " + endpoint.address();
    }

    private static Session open(Registry registry, Offer offer, Meeting meeting)
            throws IOException, InterruptedException {
        Fabric fabric = registry.openFabric(offer);
        try {
            Domain domain = fabric.openDomain(offer);
            return meeting.meet(fabric, domain, domain.openCompletionQueue());
        } catch (IOException | InterruptedException | RuntimeException e) {
            fabric.close();
            throw e;
        }
    }

    private static Endpoint accept(Domain domain, CompletionQueue queue, Control control)
            throws IOException, InterruptedException {
        EventQueue events = domain.openEventQueue();
        try (PassiveEndpoint listener = domain.listen(events)) {
            control.sendName(listener.address());
            ConnectionRequest request =
                    await(Event.Requested.class, events, control).request();
            domain.accept(
                    request, NO_DATA, EndpointOptions.on(queue).events(events).build());
            return await(Event.Connected.class, events, control).endpoint();
        }
    }

    private static Endpoint connect(Domain domain, CompletionQueue queue, Control control, Address server)
            throws IOException, InterruptedException {
        EventQueue events = domain.openEventQueue();
        domain.connect(server, NO_DATA, EndpointOptions.on(queue).events(events).build());
        return await(Event.Connected.class, events, control).endpoint();
    }

    private static <E extends Event> E await(Class<E> kind, EventQueue events, Control control)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (System.nanoTime() - start < Control.PATIENCE.toNanos()) {
            Event event = events.await(GLANCE);
            if (kind.isInstance(event)) {
                return kind.cast(event);
            }
            if (event instanceof Event.Ended ended) {
                throw ended.cause();
            }
            if (control.isClosed()) {
                throw new IOException(Control.GONE);
            }
        }
        throw new IOException(
                "no connection came about in " + Control.PATIENCE.toSeconds() + " s; " + Game.SAME_OPTIONS);
    }
}
