package dev.weft.udp;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.engine.net.SocketOffers;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** The {@code udp} provider. It makes one offer for each local address. */
@Component
public final class UdpProvider implements Provider {
    static final String NAME = "udp";

    /** What an Ethernet frame holds under IPv4. */
    private static final int LONGEST = 1472;

    private static final Parameter<NameFilter> INTERFACES = new Parameter<>(
            "udp.iface",
            ParameterType.NAMES,
            "",
            "The interfaces to offer, such as eth0 or ^docker0. Hints that name a local host overrule it.");

    private static final Attributes ATTRIBUTES = attributes();

    private final SocketOffers offers = new SocketOffers(INTERFACES);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(INTERFACES);
    }

    @Override
    public List<Offer> offers(Hints hints, Settings settings) {
        return offers.list(ATTRIBUTES, hints, settings);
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
        return new Engine(context, sink -> UdpTransport.open(context.offer(), sink, context.scheduler()));
    }

    private static Attributes attributes() {
        Attributes plain =
                EngineAttributes.of(EndpointType.DATAGRAM, "UDP", AddressFormat.IP, Set.of(), Capability.MULTICAST);
        return plain.toBuilder()
                .limits(plain.limits().with(Limit.MESSAGE_SIZE, LONGEST).with(Limit.INJECT_SIZE, LONGEST))
                .build();
    }
}
