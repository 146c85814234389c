package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.api.MessageOrder;
import dev.weft.api.Offer;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.engine.net.SocketOffers;
import dev.weft.spi.Caller;
import dev.weft.spi.ConnectionObserver;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Listener;
import dev.weft.spi.Parameter;
import dev.weft.spi.Provider;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Settings;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** The {@code tcp} provider. For each local address it offers connected endpoints, and then reliable datagrams. */
@Component
public final class TcpProvider implements Provider {
    static final String NAME = "tcp";

    /** Nothing is promised to stay behind a read, whose bytes are taken from the region only as the socket has room. */
    private static final Set<MessageOrder> ORDER = Set.of(
            MessageOrder.SEND_AFTER_SEND,
            MessageOrder.SEND_AFTER_WRITE,
            MessageOrder.READ_AFTER_READ,
            MessageOrder.READ_AFTER_WRITE,
            MessageOrder.WRITE_AFTER_WRITE,
            MessageOrder.RMA_READ_AFTER_READ,
            MessageOrder.RMA_READ_AFTER_WRITE,
            MessageOrder.RMA_WRITE_AFTER_WRITE);

    /** Only without rendezvous does RMA stay behind the data of a message. */
    private static final Attributes MSG =
            attributes(EndpointType.CONNECTED, "SOCK_TCP", MessageOrder.READ_AFTER_SEND, MessageOrder.WRITE_AFTER_SEND);

    private static final Attributes RDM = attributes(EndpointType.RELIABLE_DATAGRAM, "XNET");

    private final SocketOffers offers = new SocketOffers(TcpParameters.INTERFACES);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return TcpParameters.ALL;
    }

    @Override
    public List<Offer> offers(Hints hints, Settings settings) {
        TcpParameters.ports(settings); // a range that cannot work is a reason to decline
        return Stream.of(MSG, RDM)
                .flatMap(type -> offers.list(type, hints, settings).stream())
                .toList();
    }

    @Override
    public Address canonical(Address address) {
        InetSocketAddress peer = SocketAddresses.parse(address);
        if (peer.getPort() == 0 || peer.getAddress().isAnyLocalAddress()) {
            throw new IllegalArgumentException("'" + address + "' names no particular host and port");
        }
        return SocketAddresses.format(peer);
    }

    @Override
    public EndpointDriver openEndpoint(EndpointContext context) {
        return new Engine(context, sink -> new RdmTransport(localOf(context.offer()), context, sink));
    }

    @Override
    public Listener listen(Offer offer, Settings settings, Scheduler scheduler, Consumer<Caller> onCall) {
        return new MsgListener(localOf(offer), settings, scheduler, onCall);
    }

    @Override
    public EndpointDriver connect(EndpointContext context, byte[] data, ConnectionObserver observer) {
        // The offer's port is the one to listen on.
        InetSocketAddress local = new InetSocketAddress(localOf(context.offer()).getAddress(), 0);
        return new Engine(context, sink -> new MsgTransport(local, context, sink, observer).connect(data));
    }

    private static InetSocketAddress localOf(Offer offer) {
        return SocketAddresses.parse(requireNonNull(offer.localAddress(), "local address"));
    }

    private static Attributes attributes(EndpointType type, String protocol, MessageOrder... more) {
        Set<MessageOrder> order = EnumSet.copyOf(ORDER);
        order.addAll(List.of(more));
        Attributes engine = EngineAttributes.of(
                type, protocol, AddressFormat.IP, order, Capability.TAGGED, Capability.REMOTE_DATA, Capability.RMA);
        Limits limits = engine.limits()
                .with(Limit.SENDS_PER_PEER, Outbox.MOST_RESPONSES)
                .with(Limit.CONNECTION_DATA_SIZE, type == EndpointType.CONNECTED ? Greeting.MOST_DATA : 0);
        return engine.toBuilder().limits(limits).build();
    }
}
