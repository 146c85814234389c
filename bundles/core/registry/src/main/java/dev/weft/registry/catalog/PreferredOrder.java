package dev.weft.registry.catalog;

import static java.util.stream.Collectors.joining;

import dev.weft.api.EndpointType;
import dev.weft.api.Offer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** libfabric's ranking: the only place where the registry names providers. */
public final class PreferredOrder {
    private static final List<String> NAMES = List.of(
            "ofi_link",
            "efa",
            "psm2",
            "opx",
            "usnic",
            "gni",
            "bgq",
            "verbs",
            "cxi",
            "netdir",
            "psm3",
            "ucx",
            "ofi_rxm",
            "ofi_rxd",
            "shm",
            "udp",
            "tcp",
            "sockets",
            "net",
            "ofi_hook_perf",
            "ofi_hook_trace",
            "ofi_hook_profile",
            "ofi_hook_debug",
            "ofi_hook_noop",
            "ofi_hook_hmem",
            "ofi_hook_dmabuf_peer_mem",
            "off_coll");

    private static final Map<String, String> RENAMED = Map.of("mlx", "ucx");

    private static final String NATIVE = "tcp";
    private static final String LAYERED = "tcp;ofi_rxm";

    /** Names that the table lacks come last, by alphabet, so that the order does not depend on that of installing. */
    static final Comparator<String> BY_NAME = Comparator.comparingInt(
                    (String name) -> knows(name) ? NAMES.indexOf(name) : NAMES.size())
            .thenComparing(Comparator.naturalOrder());

    private PreferredOrder() {}

    public static boolean knows(String name) {
        return NAMES.contains(name);
    }

    /** A name, or a stack of them, with today's name for each older one. */
    public static String current(String stack) {
        return Stream.of(stack.split(";", -1))
                .map(name -> RENAMED.getOrDefault(name, name))
                .collect(joining(";"));
    }

    /** Moves tcp's own reliable datagrams in front of those that a layer makes of its connections. */
    public static List<Offer> refine(List<Offer> offers) {
        List<Offer> ahead =
                offers.stream().takeWhile(offer -> !isReliable(offer, LAYERED)).toList();
        Stream<Offer> rest =
                offers.stream().skip(ahead.size()).sorted(Comparator.comparing(offer -> !isReliable(offer, NATIVE)));
        return Stream.concat(ahead.stream(), rest).toList();
    }

    /**
     * The same offers as paths: shm, then hardware, tcp, udp and the rest. A provider that is reliable by itself needs
     * no layer.
     */
    public static List<Offer> ofPaths(List<Offer> offers) {
        Set<String> stacks = offers.stream().map(Offer::provider).collect(Collectors.toSet());
        return offers.stream()
                .filter(offer -> offer.core() == null || !stacks.contains(coreOf(offer)))
                .sorted(Comparator.comparingInt(offer -> rankAsPath(coreOf(offer))))
                .toList();
    }

    private static int rankAsPath(String core) {
        return switch (core) {
            case "shm" -> 0;
            case NATIVE -> 2;
            case "udp" -> 3;
            default -> BY_NAME.compare(core, "shm") < 0 ? 1 : 4;
        };
    }

    private static String coreOf(Offer offer) {
        return offer.core() == null ? offer.provider() : coreOf(offer.core());
    }

    private static boolean isReliable(Offer offer, String provider) {
        return offer.provider().equals(provider) && offer.endpointType() == EndpointType.RELIABLE_DATAGRAM;
    }
}
