package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.engine.net.SocketOffers;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Parameter;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import java.net.InetSocketAddress;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The {@code tcp} provider. It makes one offer for each local address. */
@Component
public final class TcpProvider implements Provider {
    static final String NAME = "tcp";

    private static final Attributes ATTRIBUTES = EngineAttributes.reliable("XNET", AddressFormat.IP);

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
        InetSocketAddress local =
                SocketAddresses.parse(requireNonNull(context.offer().localAddress(), "local address"));
        return new Engine(context, sink -> TcpTransport.open(local, context.settings(), sink, context.scheduler()));
    }
}
