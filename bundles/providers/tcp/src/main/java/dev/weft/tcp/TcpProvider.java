package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.Capability;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.engine.Engine;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Provider;
import java.net.InetSocketAddress;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The {@code tcp} provider. It makes one offer for each local address. */
@Component
public final class TcpProvider implements Provider {
    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public List<Offer> offers(Hints hints) {
        return LocalAddress.list(hints.localHost()).stream()
                .map(local -> offer(local, hints))
                .toList();
    }

    @Override
    public Address canonical(Address address) {
        InetSocketAddress peer = TcpAddresses.parse(address);
        if (peer.getPort() == 0 || peer.getAddress().isAnyLocalAddress()) {
            throw new IllegalArgumentException("'" + address + "' names no particular host and port");
        }
        return TcpAddresses.format(peer);
    }

    @Override
    public EndpointDriver openEndpoint(EndpointContext context) {
        InetSocketAddress local =
                TcpAddresses.parse(requireNonNull(context.offer().localAddress(), "local address"));
        return new Engine(context, sink -> TcpTransport.open(local, sink, context.scheduler()));
    }

    private Offer offer(LocalAddress local, Hints hints) {
        Address address = TcpAddresses.format(new InetSocketAddress(local.address(), hints.localPort()));
        return local.address().isLoopbackAddress()
                ? Engine.offer(name(), local.device(), address, hints, Capability.LOCAL_PEERS)
                : Engine.offer(name(), local.device(), address, hints, Capability.LOCAL_PEERS, Capability.REMOTE_PEERS);
    }
}
