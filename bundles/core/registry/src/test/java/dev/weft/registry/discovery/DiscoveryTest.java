package dev.weft.registry.discovery;

import static dev.weft.api.EndpointType.CONNECTED;
import static dev.weft.api.EndpointType.DATAGRAM;
import static dev.weft.api.EndpointType.RELIABLE_DATAGRAM;
import static dev.weft.registry.Plugins.core;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.ApiVersion;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.Explanation;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.Place;
import dev.weft.api.Scope;
import dev.weft.registry.Plugins;
import dev.weft.registry.catalog.Catalog;
import dev.weft.registry.catalog.Pins;
import dev.weft.registry.catalog.ProviderFilter;
import dev.weft.registry.catalog.ProviderPath;
import dev.weft.registry.catalog.Registration;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Plugin;
import dev.weft.spi.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiscoveryTest {
    private static final List<Plugin> USUAL = List.of(
            core("tcp", CONNECTED, RELIABLE_DATAGRAM),
            core("udp", DATAGRAM),
            core("shm", RELIABLE_DATAGRAM).refusingLayers(),
            core("sockets", CONNECTED).refusingLayers(),
            new Plugins.Utility("ofi_rxm", CONNECTED),
            new Plugins.Utility("ofi_rxd", DATAGRAM),
            core("off_coll", RELIABLE_DATAGRAM),
            new Plugins.Spy("ofi_hook_perf"));

    private final Watchdog watchdog = new Watchdog();
    private final List<Registration> installed = new ArrayList<>();

    @AfterEach
    void stopThreads() {
        watchdog.close();
    }

    /** Tcp's connected endpoints are written {@code tcp/msg}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # FI_PROVIDER   | provider in the hints | offers
            ''              |                       | tcp tcp;ofi_rxm udp;ofi_rxd shm udp tcp/msg sockets
            tcp             |                       | tcp tcp;ofi_rxm tcp/msg
            UDP, shm        |                       | udp;ofi_rxd shm udp
            tcp;ofi_rxm     |                       | tcp;ofi_rxm
            tcp;ofi_rxm,udp |                       | tcp;ofi_rxm udp;ofi_rxd udp
            ofi_rxm         |                       | ''
            ofi_rxm;tcp     |                       | ''
            tc              |                       | ''
            ^ofi_rxm        |                       | udp;ofi_rxd shm udp tcp/msg tcp sockets
            ^tcp            |                       | udp;ofi_rxd shm udp sockets
            ^tcp;ofi_rxm    |                       | udp;ofi_rxd shm udp tcp/msg tcp sockets
            ^tcp,udp        |                       | shm sockets
            tcp             | udp                   | ''
            tcp             | ofi_rxm               | tcp;ofi_rxm
            # 1a, in either order
            ''              | tcp;ofi_rxm           | tcp;ofi_rxm
            ''              | OFI_RXM ; Tcp         | tcp;ofi_rxm
            ''              | udp;ofi_rxm           | ''
            # 1b and 1d
            ''              | ofi_rxm               | tcp;ofi_rxm
            # 1c
            ''              | tcp                   | tcp tcp;ofi_rxm tcp/msg
            ''              | udp                   | udp;ofi_rxd udp
            # 1d
            ''              | sockets               | sockets
            ''              | sockets;ofi_rxm       | sockets;ofi_rxm
            # 3
            ''              | tcp;^ofi_rxm          | tcp/msg tcp
            ''              | ^tcp;^shm             | udp;ofi_rxd udp sockets
            ''              | ofi_rxm;^tcp          | ''
            # other kinds
            ''              | off_coll              | ''
            ''              | ofi_hook_perf         | ''
            """)
    void filterAndLayeringRulesGiveTheseOffers(String filter, String provider, String expected) {
        install(USUAL);

        Explanation found = explain(anyType().provider(provider), filter);
        assertThat(names(found)).isEqualTo(expected);
        assertThat(found.offers().size() + found.refusals().size()).isGreaterThanOrEqualTo(6);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # 1e
            ofi_top             | tcp;ofi_top
            tcp                 | tcp tcp;ofi_rxm tcp/msg tcp;ofi_top
            # 2
            ofi_rxd;ofi_top     | udp;ofi_rxd;ofi_top
            tcp;ofi_rxm;ofi_top | tcp;ofi_rxm;ofi_top
            ofi_top;ofi_rxd     | ''
            """)
    void layerLiesOnALayerOnlyWhenTheHintsPutItThere(String provider, String expected) {
        install(USUAL);
        install(List.of(new Plugins.Utility("ofi_top", RELIABLE_DATAGRAM)));

        assertThat(names(explain(anyType().provider(provider), ""))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CORE       | ''          |         | udp tcp/msg tcp
            CORE       | tcp;ofi_rxm |         | tcp/msg tcp
            CORE       | ''          | shm     | shm
            CORE       | ''          | ofi_rxm | ''
            OFFLOAD    | tcp         |         | off_coll
            OFFLOAD    | ^off_coll   |         | ''
            UNFILTERED | tcp         | udp     | udp;ofi_rxd udp
            """)
    void scopePicksTheKinds(Scope scope, String filter, String provider, String expected) {
        install(USUAL);

        assertThat(names(explain(anyType().scope(scope).provider(provider), filter)))
                .isEqualTo(expected);
    }

    @Test
    void everyProviderSaysWhyItDeclined() {
        install(USUAL);

        assertThat(explain(
                                anyType()
                                        .provider("^udp")
                                        .capabilities(Capability.TAGGED)
                                        .atLeast(Limit.INJECT_SIZE, 8),
                                "^shm")
                        .refusals())
                .map(Object::toString)
                .containsExactly(
                        "ofi_rxm: inject size: asked 8, offers 0",
                        "ofi_rxd: it has nothing to lie on [shm: left out by FI_PROVIDER=^shm, udp: excluded by the hints,"
                                + " tcp: endpoint type: asked FI_EP_DGRAM, offers FI_EP_MSG or FI_EP_RDM,"
                                + " sockets: takes a layer only when both are named]",
                        "shm: left out by FI_PROVIDER=^shm",
                        "udp: excluded by the hints",
                        "tcp: capabilities: lacks FI_TAGGED, and inject size: asked 8, offers 0",
                        "sockets: capabilities: lacks FI_TAGGED, and inject size: asked 8, offers 0");
    }

    @ParameterizedTest
    @CsvSource({"tpc, '', tcp", "tcp;rxm, '', ofi_rxm", ", smh, shm", ", ^socket, sockets", "^upd, '', udp"})
    void misspeltNameGetsTheNearest(String provider, String filter, String meant) {
        install(USUAL);

        assertThat(explain(anyType().provider(provider), filter)
                        .refusals()
                        .getFirst()
                        .reason())
                .contains("did you mean '" + meant + "'?");
    }

    @Test
    void namesOfFabricAndDomainFilterWithoutCaseThroughLayersToo() {
        install(USUAL);

        assertThat(names(explain(anyType().provider("udp").fabric("NET").domain("Dev0"), "")))
                .isEqualTo("udp;ofi_rxd udp");
        assertThat(explain(anyType().fabric("ne"), "").offers()).isEmpty();
        assertThat(explain(anyType().domain("dev1"), "").refusals())
                .map(Object::toString)
                .contains("udp: domain: asked dev1, offers dev0 (did you mean 'dev0'?)");
    }

    @Test
    void layerPassesPlacesDownAndTakesNamesAddressesAndReachFromItsCore() {
        List<Hints> heard = new ArrayList<>();
        Attributes attributes =
                Plugins.attributes(CONNECTED, Capability.MESSAGE, Capability.RMA, Capability.LOCAL_PEERS).toBuilder()
                        .addressFormat(AddressFormat.IP)
                        .limit(Limit.INJECT_SIZE, 116)
                        .build();
        install(List.of(new Plugins.Utility("ofi_rxm", CONNECTED), core("tcp").answering(hints -> {
            heard.add(hints);
            return List.of(
                    Offer.of("net", "dev0", attributes).withAddresses(new Address("here"), new Address("there")));
        })));
        Hints.Builder hints = anyType()
                .provider("ofi_rxm")
                .localHost("a")
                .destination(new Place("b", "7"))
                .capabilities(Capability.TAGGED)
                .attributes(asked -> asked.addressFormat(AddressFormat.IPV6));

        Offer offer = explain(hints, "").offers().getFirst();
        assertThat(heard)
                .extracting(Hints::localHost, Hints::destination, Hints::capabilities)
                .containsExactly(tuple("a", new Place("b", "7"), Set.of(Capability.MESSAGE)));
        assertThat(List.of(
                        offer.fabric(),
                        offer.domain(),
                        offer.localAddress().text(),
                        offer.remoteAddress().text()))
                .containsExactly("net", "dev0", "here", "there");
        assertThat(offer.capabilities()).containsExactly(Capability.TAGGED, Capability.LOCAL_PEERS);
        assertThat(offer.attributes().addressFormat()).isEqualTo(AddressFormat.IPV6);
        assertThat(offer.limits().injectSize()).isEqualTo(100);
        assertThat(offer.core().capabilities()).containsExactly(Capability.MESSAGE, Capability.LOCAL_PEERS);
        assertThat(explain(hints.capabilities(Capability.REMOTE_PEERS), "")
                        .refusals()
                        .getFirst()
                        .reason())
                .contains("tcp: capabilities: lacks FI_REMOTE_COMM");
    }

    @Test
    void versionsOfTheApiAndOfTheProviderAreChecked() {
        install(List.of(core("tcp", CONNECTED).following(1, 17)));

        assertThat(explain(anyType(), "").offers())
                .extracting(Offer::apiVersion, Offer::providerVersion)
                .containsExactly(tuple(new ApiVersion(1, 17), "1.0.0"));
        assertThat(explain(anyType().apiVersion(new ApiVersion(1, 9)), "")
                        .offers()
                        .getFirst()
                        .apiVersion())
                .hasToString("1.9");
        assertThat(reasons(anyType().apiVersion(new ApiVersion(1, 18))))
                .containsExactly("API version: asked 1.18, offers 1.17");
        assertThat(reasons(anyType().providerVersion("1.0.1")))
                .containsExactly("provider version: asked 1.0.1, offers 1.0.0");
        assertThatThrownBy(() -> explain(anyType().apiVersion(new ApiVersion(3, 0)), ""))
                .hasFieldOrPropertyWithValue("code", ErrorCode.NOT_IMPLEMENTED);
        assertThatThrownBy(() -> explain(anyType().providerVersion("new"), ""))
                .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID);
    }

    @Test
    void deviceMemoryIsDeclinedEvenIfAProviderClaimsIt() {
        install(List.of(core("gpu")
                .answering(_ -> List.of(Offer.of(
                        "f", "d", Plugins.attributes(CONNECTED, Capability.MESSAGE, Capability.DEVICE_MEMORY))))));

        assertThat(reasons(anyType().capabilities(Capability.DEVICE_MEMORY)))
                .singleElement()
                .asString()
                .startsWith("device memory (FI_HMEM) is not supported");
        assertThat(explain(anyType(), "").offers().getFirst().capabilities()).containsExactly(Capability.MESSAGE);
    }

    @Test
    void providersThatThrowHangOrFindNothingAreSkippedWithTheirReasons() {
        Semaphore never = new Semaphore(0);
        AtomicInteger hangs = new AtomicInteger();
        install(List.of(
                new Plugins.Utility("ofi_rxm", CONNECTED),
                core("efa").answering(_ -> {
                    throw new UnsatisfiedLinkError("no libefa");
                }),
                core("verbs").answering(_ -> {
                    hangs.incrementAndGet();
                    never.acquireUninterruptibly();
                    return List.of();
                }),
                core("cxi"),
                core("psm3").answering(_ -> null),
                core("tcp", CONNECTED)));

        for (int round = 0; round < 3; round++) {
            Explanation found = explain(anyType(), "");
            assertThat(names(found)).isEqualTo("tcp;ofi_rxm tcp/msg");
            assertThat(found.refusals())
                    .map(Object::toString)
                    .hasSize(4)
                    .startsWith(
                            "efa: it failed with java.lang.UnsatisfiedLinkError: no libefa",
                            "verbs: it did not answer within 1000 ms",
                            "cxi: it found no device");
        }
        assertThat(hangs).hasValue(1);
        never.release();
    }

    @Test
    void interruptedThreadStillDiscoversAndStaysInterrupted() {
        install(USUAL);
        Thread.currentThread().interrupt();

        assertThat(explain(anyType(), "").offers()).isNotEmpty();
        assertThat(Thread.interrupted()).isTrue();
    }

    private static Hints.Builder anyType() {
        return Hints.builder().endpointType(null);
    }

    private void install(List<Plugin> plugins) {
        plugins.forEach(plugin -> installed.add(Plugins.register(plugin)));
    }

    private List<String> reasons(Hints.Builder hints) {
        return explain(hints, "").refusals().stream()
                .map(Explanation.Refusal::reason)
                .toList();
    }

    private Explanation explain(Hints.Builder hints, String filter) {
        Catalog catalog = new Catalog(installed, ProviderPath.parse(""), Pins.parse(""));
        ProviderFilter parsed = new ProviderFilter(NameFilter.parse(filter), "FI_PROVIDER");
        return watchdog.run(
                "",
                Duration.ofSeconds(1),
                calls -> Discovery.explain(hints.build(), catalog, parsed, Settings.of(Map.of()), calls));
    }

    private static String names(Explanation found) {
        return found.offers().stream()
                .map(offer -> offer.provider()
                        + (offer.provider().equals("tcp") && offer.endpointType() == CONNECTED ? "/msg" : ""))
                .collect(joining(" "));
    }
}
