package dev.weft.engine.net;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Place;
import dev.weft.api.Spelling;
import dev.weft.spi.Log;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Parameter;
import dev.weft.spi.Settings;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.DatagramSocket;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a socket provider's offers: one for each local address that suits the source and destination of the hints. */
public final class SocketOffers {
    /** A scan takes milliseconds on a host with many interfaces. */
    private static final long FRESH_NANOS = 500_000_000;

    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);
    private static final int DISCARD_PORT = 9;

    private record Scan(List<LocalAddress> addresses, long time) {}

    private final Parameter<NameFilter> interfaces;
    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Scan latest;

    /** Offers the interfaces that this parameter allows. */
    public SocketOffers(Parameter<NameFilter> interfaces) {
        this.interfaces = interfaces;
    }

    /**
     * The offers, the best first.
     *
     * @param attributes all but the address format and the reach of peers, which depend on the address
     * @throws FabricException with the reason, if there is none
     */
    public List<Offer> list(Attributes attributes, Hints hints, Settings settings) {
        try {
            Scan scan = latest;
            if (scan == null || System.nanoTime() - scan.time() > FRESH_NANOS) {
                scan = new Scan(LocalAddress.scan(), System.nanoTime());
                latest = scan;
            }
            return list(scan.addresses(), attributes, hints, settings);
        } catch (IOException | IllegalArgumentException e) {
            latest = null;
            throw new FabricException(ErrorCode.NO_MATCH, String.valueOf(e.getMessage()), e);
        }
    }

    List<Offer> list(List<LocalAddress> all, Attributes attributes, Hints hints, Settings settings) throws IOException {
        Place source = hints.source();
        int port = SocketAddresses.portOf(source);
        List<LocalAddress> candidates = source.node() == null ? allowed(all, settings) : named(all, source);
        if (hints.destination().isAnywhere()) {
            return candidates.stream()
                    .map(local -> offer(local, port, null, attributes))
                    .toList();
        }
        int peerPort = SocketAddresses.portOf(hints.destination());
        List<Offer> offers = new ArrayList<>();
        for (InetAddress peer : SocketAddresses.hostsOf(hints.destination())) {
            Address remote = SocketAddresses.format(new InetSocketAddress(peer, peerPort));
            reaching(peer, candidates).forEach(local -> offers.add(offer(local, port, remote, attributes)));
        }
        return orDecline(
                offers,
                () -> "there is no route to '"
                        + requireNonNullElse(hints.destination().node(), "localhost") + "' from " + names(candidates));
    }

    private List<LocalAddress> allowed(List<LocalAddress> all, Settings settings) throws IOException {
        NameFilter filter = settings.get(interfaces);
        for (String name : filter.names()) {
            // A list that several hosts share may well name an interface that this one lacks, so only near misses
            // count.
            String suggestion = name.equals("loopback") || names(all).stream().anyMatch(name::equalsIgnoreCase)
                    ? ""
                    : Spelling.suggestion(name, names(all));
            if (!suggestion.isEmpty() && reported.add(name)) {
                LOG.log(
                        Level.WARNING,
                        "{0} names ''{1}'', which is no interface that is up{2}",
                        settings.cite(interfaces),
                        name,
                        suggestion);
            }
        }
        List<LocalAddress> allowed = orDecline(all, () -> "no interface is up").stream()
                .filter(local -> filter.passesIf(
                        name -> name.equalsIgnoreCase(local.device().name())
                                || (name.equals("loopback") && local.address().isLoopbackAddress())))
                .toList();
        return orDecline(
                allowed,
                () -> settings.cite(interfaces) + " allows only '" + filter + "'"
                        + Spelling.suggestion(filter.negated() ? "" : filter.toString(), names(all))
                        + ", but the interfaces that are up are " + names(all));
    }

    private static List<LocalAddress> named(List<LocalAddress> all, Place source) throws IOException {
        List<LocalAddress> found = SocketAddresses.hostsOf(source).stream()
                .flatMap(host -> all.stream()
                        .flatMap(local -> local.answeringFor(host).stream())
                        .limit(1))
                .sorted(LocalAddress.BEST_FIRST)
                .toList();
        return orDecline(found, () -> "'" + source.node() + "' is no single address of this host");
    }

    /** The one that the system's routes pick or, if that is no candidate, all that could serve. */
    private static List<LocalAddress> reaching(InetAddress peer, List<LocalAddress> candidates) {
        try (DatagramSocket probe = new DatagramSocket()) {
            probe.connect(new InetSocketAddress(peer, DISCARD_PORT)); // this sends nothing
            InetAddress routed = probe.getLocalAddress();
            List<LocalAddress> able =
                    candidates.stream().filter(local -> local.canReach(peer)).toList();
            return able.stream()
                    .filter(local -> local.address().equals(routed))
                    .findFirst()
                    .map(List::of)
                    .orElse(able);
        } catch (IOException _) {
            return List.of();
        }
    }

    private static Offer offer(LocalAddress local, int port, @Nullable Address remote, Attributes attributes) {
        Set<Capability> capabilities = EnumSet.of(Capability.LOCAL_PEERS);
        capabilities.addAll(attributes.capabilities());
        if (!local.address().isLoopbackAddress()) {
            capabilities.add(Capability.REMOTE_PEERS);
        }
        AddressFormat format = local.address() instanceof Inet6Address ? AddressFormat.IPV6 : AddressFormat.IPV4;
        return Offer.of(
                        local.network(),
                        local.device().name(),
                        attributes.toBuilder()
                                .capabilities(capabilities)
                                .addressFormat(format)
                                .build())
                .withAddresses(SocketAddresses.format(new InetSocketAddress(local.address(), port)), remote)
                .withRemark(local.device().describe());
    }

    private static List<String> names(List<LocalAddress> addresses) {
        return addresses.stream().map(local -> local.device().name()).distinct().toList();
    }

    private static <T> List<T> orDecline(List<T> found, Supplier<String> reason) throws IOException {
        if (found.isEmpty()) {
            throw new IOException(reason.get());
        }
        return found;
    }
}
