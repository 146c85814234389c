package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.Capability;
import dev.weft.api.ConnectionRequest;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.EndpointType;
import dev.weft.api.EventQueue;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.PassiveEndpoint;
import dev.weft.api.ScalableEndpoint;
import dev.weft.api.SharedReceiveContext;
import dev.weft.api.SharedTransmitContext;
import dev.weft.engine.SharedReceives;
import dev.weft.engine.SharedTransmits;
import dev.weft.spi.AddressTable;
import dev.weft.spi.ConnectionObserver;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Multipath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Opens the endpoints of a domain, of every kind. */
final class EndpointOpener {
    private final DomainHandle domain;
    private final Offer offer;

    EndpointOpener(DomainHandle domain) {
        this.domain = domain;
        offer = domain.offer();
    }

    static byte[] connectionData(Offer offer, byte[] data) {
        long most = offer.limits().get(Limit.CONNECTION_DATA_SIZE);
        if (data.length > most) {
            throw new IllegalArgumentException(data.length + " bytes of connection data exceed the limit of " + most);
        }
        return data.clone();
    }

    Endpoint open(EndpointOptions options) {
        requireConnected(false);
        if (offer.paths() != null) {
            return openOnPaths(options);
        }
        return inGate(() -> open(options, domain.supply().bind(offer), EndpointSource::openEndpoint));
    }

    ScalableEndpoint openScalable(List<EndpointOptions> options) {
        CallRules.require(offer, Capability.NAMED_RECEIVE_CONTEXT);
        long most = offer.limits().get(Limit.MOST_RECEIVE_CONTEXTS);
        if (options.isEmpty() || options.size() > most) {
            throw new IllegalArgumentException(
                    "a scalable endpoint has 1 to " + most + " contexts, not " + options.size());
        }
        List<Endpoint> contexts = new ArrayList<>();
        contexts.add(inGate(() -> open(
                options.getFirst(),
                domain.supply().bind(offer),
                (source, context) -> source.openScalable(context, options.size()))));
        Scalable endpoint = new Scalable(contexts);
        try {
            for (EndpointOptions each : options.subList(1, options.size())) {
                contexts.add(inGate(() -> open(
                        each,
                        domain.supply().bind(offer),
                        (source, context) -> source.openContext(context, endpoint.address(), contexts.size()))));
            }
            return endpoint;
        } catch (RuntimeException e) {
            endpoint.close();
            throw e;
        }
    }

    SharedTransmitContext openSharedTransmit() {
        requireShared(offer.attributes().transmit());
        return domain.adopt(new SharedContexts.Transmit(
                domain, new SharedTransmits(offer.limits().sendsPerPeer())));
    }

    SharedReceiveContext openSharedReceive(EndpointOptions options) {
        requireShared(offer.attributes().receive());
        return domain.adopt(inGate(() -> {
            Attachments attachments = new Attachments(domain, options);
            SharedReceives driver = new SharedReceives(attachments.context(attachments.addressVector()));
            // It belongs to the engine, and so is bound to no version of the provider.
            ReceivingHandle slot = enlist(
                    new ReceivingHandle(domain, null, driver, attachments), attachments.addressVector(), attachments);
            return new SharedContexts.Receive(slot, driver, attachments.addressVector());
        }));
    }

    PassiveEndpoint listen(EventQueue events) {
        requireConnected(true);
        return inGate(() -> {
            domain.checkOwns(events, "event queue");
            return domain.enlist(Listening.open(domain, domain.supply().bind(offer), (EventQueueHandle) events));
        });
    }

    Endpoint connect(Address peer, byte[] data, EndpointOptions options) {
        requireConnected(true);
        byte[] checked = connectionData(offer, data);
        Address canonical = domain.canonical(peer);
        return inGate(() -> {
            Supply.Binding binding = domain.supply().bind(offer);
            return openConnected(
                    options,
                    binding,
                    canonical,
                    (context, events) -> binding.source().connect(context, checked, events));
        });
    }

    Endpoint accept(ConnectionRequest request, byte[] data, EndpointOptions options) {
        byte[] checked = connectionData(offer, data);
        if (!(request instanceof Listening.Request own) || !own.domain.equals(domain)) {
            throw new IllegalArgumentException("the request came to another domain");
        }
        return inGate(() -> {
            own.listener.driver(); // throws the reason if it has closed
            return openConnected(
                    options,
                    requireNonNull(own.listener.binding()),
                    own.peer(),
                    (context, events) -> own.take().accept(context, checked, events));
        });
    }

    private Endpoint open(
            EndpointOptions options,
            Supply.Binding binding,
            BiFunction<EndpointSource, EndpointContext, EndpointDriver> opener) {
        Attachments attachments = new Attachments(domain, options);
        EndpointDriver driver = opener.apply(binding.source(), attachments.context(attachments.addressVector()));
        attachments.addressVector().introduceTo(driver);
        return enlist(
                new EndpointHandle(domain, binding, driver, attachments, null),
                attachments.addressVector(),
                attachments);
    }

    private Endpoint openOnPaths(EndpointOptions options) {
        List<Multipath.Path> paths = domain.supply().paths(offer);
        EndpointHandle endpoint = inGate(() -> {
            Attachments attachments = new Attachments(domain, options);
            EndpointHandle opened = new PathSlot(domain, paths, attachments.events)
                    .open(domain.supply().bind(offer), attachments);
            return enlist(opened, attachments.addressVector(), attachments);
        });
        endpoint.repath(); // a change since the first look has passed it by
        return endpoint;
    }

    private Endpoint openConnected(
            EndpointOptions options,
            Supply.Binding binding,
            Address peer,
            BiFunction<EndpointContext, ConnectionObserver, EndpointDriver> opener) {
        Attachments attachments = new Attachments(domain, options);
        if (attachments.events == null || attachments.peers != null) {
            throw new IllegalArgumentException(
                    "a connected endpoint needs EndpointOptions.events, and has no address vector");
        }
        ConnectionEvents events = new ConnectionEvents(attachments.events, peer);
        EndpointHandle endpoint = new EndpointHandle(
                domain, binding, opener.apply(attachments.context(events), events), attachments, events);
        events.belongTo(endpoint);
        return enlist(endpoint, events, attachments);
    }

    private <T extends DriverSlot> T enlist(T endpoint, AddressTable addresses, Attachments attachments) {
        endpoint.welcomeHooks(addresses, attachments);
        return domain.enlist(endpoint);
    }

    private <T> T inGate(Supplier<T> opening) {
        return domain.gate().call(() -> {
            domain.checkUsable();
            return opening.get();
        });
    }

    private void requireConnected(boolean connected) {
        if ((offer.endpointType() == EndpointType.CONNECTED) != connected) {
            throw new UnsupportedOperationException("this offer is of " + offer.endpointType()
                    + " endpoints, which come from " + (connected ? "openEndpoint" : "connect and accept"));
        }
    }

    private void requireShared(ContextAttributes context) {
        if (!context.shared()) {
            throw new UnsupportedOperationException(
                    "this offer of " + offer.provider() + " does not share that context; ask for it in the hints");
        }
    }

    private record Scalable(List<Endpoint> contexts) implements ScalableEndpoint {
        @Override
        public Address address() {
            return contexts.getFirst().address();
        }

        @Override
        public Endpoint context(int index) {
            return contexts.get(index);
        }

        @Override
        public void close() {
            contexts.reversed().forEach(Endpoint::close);
        }
    }
}
