package dev.weft.libfabric;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.Address;
import dev.weft.api.Attributes;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.engine.net.RawSocketAddress;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.engine.net.SocketOffers;
import dev.weft.spi.Settings;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns what one provider of the library lists into offers, and an offer back into a query. */
final class Offers {
    /** Listing takes milliseconds. */
    private static final long FRESH_NANOS = 1_000_000_000;

    private record Entry(Info info, @Nullable InetAddress host, Attributes whole, Attributes forLayers) {}

    private record Listing(List<Entry> entries, long time) {}

    private final Library library;
    private final String provider;
    private final SocketOffers interfaces = new SocketOffers(Parameters.INTERFACES);
    private volatile @Nullable Listing latest;

    Offers(Library library, String provider) {
        this.library = library;
        this.provider = provider;
    }

    List<Offer> list(Hints hints, Settings settings, boolean forLayers) {
        Defects.requireUsable(provider);
        Listing listing = latest;
        List<Entry> entries =
                listing == null || System.nanoTime() - listing.time() > FRESH_NANOS ? refresh() : listing.entries();
        List<Offer> offers = new ArrayList<>();
        if (entries.stream().anyMatch(entry -> entry.host() != null)) {
            // Weft's own choice and ranking of interfaces, so that hints mean the same to every provider.
            for (Offer place : interfaces.list(entries.getFirst().whole(), hints, settings)) {
                entries.stream()
                        .filter(entry -> isAt(entry, place))
                        .forEach(entry ->
                                offers.add(at(place, entry.info(), forLayers ? entry.forLayers() : entry.whole())));
            }
        }
        for (Entry entry : entries) {
            Info info = entry.info();
            if (entry.host() == null) {
                offers.add(Offer.of(info.fabric(), info.domain(), forLayers ? entry.forLayers() : entry.whole())
                        .withAddresses(null, destination(hints)));
            }
        }
        return offers;
    }

    Query queryFor(Offer offer) {
        Address local = offer.localAddress();
        Info info = known().stream()
                .filter(entry -> isAt(entry, offer))
                .map(Entry::info)
                .filter(each -> each.endpointType() == offer.endpointType()
                        && each.domain().equals(offer.domain()))
                .findFirst()
                .orElseThrow(() -> new FabricException(
                        ErrorCode.NO_DEVICE, "libfabric's " + provider + " no longer has " + offer.domain()));
        return new Query(
                info.provider(),
                info,
                Translation.capabilities(offer, info),
                local == null ? null : SocketAddresses.parse(local));
    }

    Address canonical(Address address) {
        List<Info> infos = known().stream().map(Entry::info).toList();
        return Names.canonical(address, infos);
    }

    private @Nullable Address destination(Hints hints) {
        if (hints.source().address().isPresent()) {
            throw new FabricException(ErrorCode.NO_MATCH, "it picks the addresses of its endpoints itself");
        }
        try {
            return hints.destination().isAnywhere()
                    ? null
                    : canonical(
                            new Address(requireNonNullElse(hints.destination().node(), "")));
        } catch (IllegalArgumentException e) {
            throw new FabricException(ErrorCode.NO_MATCH, String.valueOf(e.getMessage()));
        }
    }

    private List<Entry> known() {
        Listing listing = latest;
        return listing == null ? refresh() : listing.entries();
    }

    /** Of the entries for one type of endpoint at one place, the one that can do most. */
    private List<Entry> refresh() {
        Map<List<Object>, Entry> best = new LinkedHashMap<>();
        for (Info info : library.guarded(() -> new Query(provider, null, 0, null).list(library))) {
            if (Translation.isUsable(info)) {
                InetAddress host = Names.isSocket(info.format()) && info.source().length > 0
                        ? RawSocketAddress.decode(info.source()).getAddress()
                        : null;
                best.merge(
                        List.of(info.type(), info.domain(), Optional.ofNullable(host)),
                        new Entry(info, host, Translation.attributes(info, false), Translation.attributes(info, true)),
                        BinaryOperator.maxBy(Comparator.comparingInt(
                                entry -> entry.whole().capabilities().size())));
            }
        }
        List<Entry> entries = List.copyOf(best.values());
        latest = new Listing(entries, System.nanoTime());
        return entries;
    }

    private static boolean isAt(Entry entry, Offer offer) {
        Address local = offer.localAddress();
        return Objects.equals(
                entry.host(),
                local == null ? null : SocketAddresses.parse(local).getAddress());
    }

    private static Offer at(Offer place, Info info, Attributes attributes) {
        return Offer.of(info.fabric(), info.domain(), attributes)
                .withAddresses(place.localAddress(), place.remoteAddress())
                .withRemark(place.remark());
    }
}
