package dev.weft.ucx;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.MessageOrder;
import dev.weft.api.Offer;
import dev.weft.api.Place;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.engine.net.SocketOffers;
import dev.weft.engine.system.SystemLibrary;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;

/** The {@code ucx} provider. It loads UCX only when it is asked for. */
@Component
public final class UcxProvider implements Provider {
    static final String NAME = "ucx";

    private static final Parameter<NameFilter> PROVIDERS = new Parameter<>("provider", ParameterType.NAMES, "", "");
    private static final Pattern OWN_NAME = Pattern.compile("(ucx|mlx)(;.*)?");

    private static final Set<AddressFormat> SOCKET_FORMATS =
            EnumSet.of(AddressFormat.SOCKET, AddressFormat.IP, AddressFormat.IPV4, AddressFormat.IPV6);

    /** A large message waits at its sender, and so may be passed by a later read or write. */
    private static final Set<MessageOrder> ORDER =
            EnumSet.complementOf(EnumSet.of(MessageOrder.READ_AFTER_SEND, MessageOrder.WRITE_AFTER_SEND));

    private final SocketOffers socketOffers = new SocketOffers(UcxParameters.NAME_SERVER_INTERFACES);

    static FabricException declined(String reason) {
        return new FabricException(ErrorCode.NO_MATCH, reason);
    }

    static FabricException cannotOpen(Exception cause) {
        return new FabricException(ErrorCode.IO, "cannot open a ucx endpoint: " + cause.getMessage(), cause);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return UcxParameters.ALL;
    }

    @Override
    public boolean welcomesLayers() {
        return false;
    }

    @Override
    public List<Offer> offers(Hints hints, Settings settings) {
        Path file = SystemLibrary.find(UcxLibrary.FILE, UcxParameters.LIBRARY, settings);
        if (!isAskedFor(hints, settings)) {
            throw declined(file + " is used only when ucx is named, or " + UcxParameters.PREFER.variable() + " is set");
        }
        List<Offer> places = wantsNames(hints, settings)
                ? socketOffers.list(attributes(AddressFormat.IP, settings), hints, settings)
                : List.of(workerOffer(hints, settings));
        return places.stream()
                .map(place -> {
                    Map<String, String> variables = variablesOf(place, settings);
                    return Resources.find(UcxLibrary.load(file, variables), variables)
                            .describe(place);
                })
                .toList();
    }

    @Override
    public Address canonical(Address address) {
        return UcxAddresses.canonical(address);
    }

    @Override
    public EndpointDriver openEndpoint(EndpointContext context) {
        Settings settings = context.settings();
        Path file = SystemLibrary.find(UcxLibrary.FILE, UcxParameters.LIBRARY, settings);
        Map<String, String> variables = variablesOf(context.offer(), settings);
        SystemLibrary library = UcxLibrary.load(file, variables);
        return new Engine(context, sink -> UcxTransport.open(library.guarded(variables, Worker::open), sink, context));
    }

    private static boolean isAskedFor(Hints hints, Settings settings) {
        NameFilter listed = settings.get(PROVIDERS);
        String named = requireNonNullElse(hints.provider(), "").toLowerCase(Locale.ROOT);
        return settings.get(UcxParameters.PREFER)
                || ParameterType.split(named, ";").stream().anyMatch(OWN_NAME.asMatchPredicate())
                || (!listed.negated() && listed.names().stream().anyMatch(OWN_NAME.asMatchPredicate()))
                || wantsWorkers(hints);
    }

    private static boolean wantsWorkers(Hints hints) {
        AddressFormat format = hints.attributes().addressFormat();
        return format == AddressFormat.UCX
                || format == AddressFormat.MLX
                || hints.destination()
                        .address()
                        .filter(UcxAddresses::isOfWorker)
                        .isPresent();
    }

    /** Whether endpoints go by a host and a service. */
    private static boolean wantsNames(Hints hints, Settings settings) {
        return !wantsWorkers(hints)
                && (settings.get(UcxParameters.NAME_SERVER)
                        || SOCKET_FORMATS.contains(hints.attributes().addressFormat())
                        || hints.source().service() != null
                        || hints.source()
                                .address()
                                .filter(own -> !UcxAddresses.isOfWorker(own))
                                .isPresent()
                        || !hints.destination().isAnywhere());
    }

    private Offer workerOffer(Hints hints, Settings settings) {
        Place source = hints.source();
        Address peer =
                hints.destination().address().filter(UcxAddresses::isOfWorker).orElse(null);
        if (source.address().isPresent() || source.service() != null) {
            throw declined("UCX picks the addresses of its workers itself");
        } else if (peer == null && !hints.destination().isAnywhere()) {
            throw declined("the destination is no " + UcxAddresses.SCHEME + " address");
        }
        Attributes attributes = attributes(
                hints.attributes().addressFormat() == AddressFormat.MLX ? AddressFormat.MLX : AddressFormat.UCX,
                settings);
        boolean onLoopback = UcxSettings.LOOPBACK.equals(hints.domain())
                || (source.node() != null
                        && isOnLoopback(socketOffers
                                .list(attributes, Hints.builder().source(source).build(), settings)
                                .getFirst()));
        try {
            return Offer.of(NAME, onLoopback ? UcxSettings.LOOPBACK : NAME, attributes)
                    .withAddresses(null, peer == null ? null : canonical(peer));
        } catch (IllegalArgumentException e) {
            throw declined(String.valueOf(e.getMessage()));
        }
    }

    private static boolean isOnLoopback(Offer offer) {
        return offer.domain().equals(UcxSettings.LOOPBACK);
    }

    private static Map<String, String> variablesOf(Offer offer, Settings settings) {
        return UcxSettings.of(settings, System.getenv(), isOnLoopback(offer));
    }

    private static Attributes attributes(AddressFormat format, Settings settings) {
        return EngineAttributes.of(
                        EndpointType.RELIABLE_DATAGRAM,
                        "WEFT_UCX",
                        format,
                        ORDER,
                        Capability.TAGGED,
                        Capability.REMOTE_DATA,
                        Capability.RMA,
                        Capability.ATOMIC,
                        Capability.LOCAL_PEERS)
                .toBuilder()
                .limit(Limit.INJECT_SIZE, settings.get(UcxParameters.INJECT_LIMIT))
                .limit(Limit.ATOMIC_SIZE, Frame.LONGEST_ATOMIC)
                .limit(Limit.PROTOCOL_VERSION, Greeting.VERSION)
                .build();
    }
}
