package dev.weft.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.MessageOrder;
import dev.weft.api.Offer;
import dev.weft.api.PeerPath;
import dev.weft.api.Place;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Log;
import dev.weft.spi.Multipath;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Provider;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Settings;
import java.lang.System.Logger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** The {@code ofi_link} utility: one reliable endpoint over every provider, which outlives each of them. */
@Component(service = Provider.class)
public final class LinkProvider implements Multipath {
    static final String NAME = "ofi_link";
    static final Logger LOG = Log.of(NAME, Log.Subsystem.EP_CTRL);

    private static final Parameter<Long> PATIENCE = new Parameter<>(
            "ofi_link.pathWaitMillis",
            ParameterType.wholeNumber(0, 999_999_999_999L),
            "10000",
            "How long operations wait while every path to their peer is missing or refused.");

    private static final Parameter<Boolean> LOOPBACK = new Parameter<>(
            "ofi_link.loopback",
            ParameterType.BOOLEAN,
            "no",
            "Whether paths listen on loopback only, unless hints name a local host.");

    /** The bytes of a long message or read are taken later, so what follows can overtake them. */
    private static final Attributes GIVES = EngineAttributes.of(
                    EndpointType.RELIABLE_DATAGRAM,
                    "WEFT_LINK",
                    AddressFormat.TEXT,
                    Set.of(
                            MessageOrder.SEND_AFTER_SEND,
                            MessageOrder.SEND_AFTER_WRITE,
                            MessageOrder.READ_AFTER_WRITE,
                            MessageOrder.WRITE_AFTER_WRITE,
                            MessageOrder.RMA_READ_AFTER_WRITE,
                            MessageOrder.RMA_WRITE_AFTER_WRITE,
                            MessageOrder.ATOMIC_READ_AFTER_READ,
                            MessageOrder.ATOMIC_READ_AFTER_WRITE,
                            MessageOrder.ATOMIC_WRITE_AFTER_READ,
                            MessageOrder.ATOMIC_WRITE_AFTER_WRITE),
                    Capability.TAGGED,
                    Capability.REMOTE_DATA,
                    Capability.RMA,
                    Capability.ATOMIC)
            .toBuilder()
            .limit(Limit.PROTOCOL_VERSION, Wire.NEWEST_VERSION)
            .build();

    private static final ContextAttributes IN_ORDER =
            ContextAttributes.NONE.withMessageOrder(Set.of(MessageOrder.SEND_AFTER_SEND));

    private record Board(EndpointDriver driver, LinkTransport transport) implements Switchboard {
        @Override
        public void use(List<Multipath.Path> paths) {
            transport.use(paths);
        }

        @Override
        public List<PeerPath> peers() {
            return transport.peers();
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PATIENCE, LOOPBACK);
    }

    @Override
    public List<Offer> offers(Hints hints, Settings settings) {
        try {
            Hints paths = Hints.builder()
                    .capabilities(Capability.MESSAGE, Capability.TAGGED, Capability.REMOTE_DATA)
                    .attributes(each -> each.transmit(IN_ORDER).receive(IN_ORDER))
                    .threading(Threading.DOMAIN)
                    .progress(Progress.MANUAL)
                    .source(sourceOf(hints.source(), settings))
                    .build();
            return List.of(Offer.of("link", "link", GIVES)
                    .withAddresses(null, destinationOf(hints.destination()))
                    .withPaths(paths));
        } catch (IllegalArgumentException e) {
            throw new FabricException(ErrorCode.NO_MATCH, String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public Address canonical(Address address) {
        Address resolved = LinkAddress.parse(address).resolved().address();
        return Secrets.of(address) == null ? resolved : new Address(resolved.text() + "#" + address.secret());
    }

    @Override
    public Switchboard open(
            EndpointContext context,
            List<Multipath.Path> paths,
            @Nullable SecretKey authKey,
            Consumer<PeerPath> onChange) {
        long patience = Math.ceilDiv(context.settings().get(PATIENCE), Scheduler.TICK.toMillis());
        Secrets secrets = new Secrets(authKey, context.addresses());
        AtomicReference<@Nullable LinkTransport> transport = new AtomicReference<>();
        Engine engine = new Engine(context, sink -> {
            LinkTransport opened = new LinkTransport(new Station(sink, context, secrets, patience, onChange), paths);
            transport.set(opened);
            return opened;
        });
        return new Board(engine, requireNonNull(transport.get()));
    }

    private static Place sourceOf(Place source, Settings settings) {
        Place place = source.address().map(LinkProvider::socketOf).orElse(source);
        String host = place.node() == null && settings.get(LOOPBACK)
                ? InetAddress.getLoopbackAddress().getHostAddress()
                : place.node();
        return new Place(host, "0".equals(place.service()) ? null : place.service());
    }

    private static Place socketOf(Address address) {
        List<LinkAddress.Entry> entries = LinkAddress.parse(address).entries();
        if (entries.size() > 1 || !entries.getFirst().stack().isEmpty()) {
            throw new IllegalArgumentException(
                    "it can be told only a host and a port to listen on, not '" + address + "'");
        }
        InetSocketAddress socket = SocketAddresses.parse(entries.getFirst().address());
        return new Place(socket.getAddress().getHostAddress(), Integer.toString(socket.getPort()));
    }

    private @Nullable Address destinationOf(Place destination) {
        if (destination.isAnywhere()) {
            return null;
        }
        String host = requireNonNullElse(destination.node(), "localhost");
        return canonical(destination
                .address()
                .orElseGet(() -> new Address(LinkAddress.SCHEME + (host.contains(":") ? "[" + host + "]" : host) + ":"
                        + requireNonNullElse(destination.service(), ""))));
    }
}
