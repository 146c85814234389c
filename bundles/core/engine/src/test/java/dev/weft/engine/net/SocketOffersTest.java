package dev.weft.engine.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Place;
import dev.weft.engine.EngineAttributes;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Offers over a made-up list of interfaces, and a made-up {@code /sys}. */
class SocketOffersTest {
    private static final Parameter<NameFilter> INTERFACES = new Parameter<>("tcp.iface", ParameterType.NAMES, "", "");

    @TempDir
    Path root;

    private final List<LocalAddress> addresses = new ArrayList<>();

    @BeforeEach
    void listTheWorstFirst() {
        add("lo", "::1", 128);
        add("lo", "127.0.0.1", 8);
        add("docker0", "172.17.0.1", 16);
        add("virbr0", "192.168.122.1", 24);
        add("veth1a2b", "10.88.0.1", 16);
    }

    @Test
    void realInterfaceWinsAndSaysWhy() throws IOException {
        write("sys/class/net/eth0/device", "");
        write("sys/class/net/eth0/speed", "1000\n");
        add("eth0", "198.51.100.77", 26);

        List<Offer> offers = offers(Hints.builder(), "");
        assertThat(offers)
                .extracting(Offer::domain)
                .containsExactly("eth0", "docker0", "veth1a2b", "virbr0", "lo", "lo");
        assertThat(offers)
                .extracting(Offer::fabric)
                .containsExactly(
                        "198.51.100.64/26",
                        "172.17.0.0/16",
                        "10.88.0.0/16",
                        "192.168.122.0/24",
                        "127.0.0.1/32",
                        "::1/128");
        assertThat(offers)
                .extracting(Offer::remark)
                .startsWith("eth0 is a physical interface of 1000 Mb/s", "docker0 is a virtual interface");
    }

    @Test
    void orderIsByHardwareSpeedFamilyAndRouteHoweverTheSystemListsThem() throws IOException {
        write("sys/class/net/eno1/device", "");
        write("sys/class/net/eno2/device", "");
        write("sys/class/net/bond0/lower_ens5/device", "");
        write("sys/class/net/bond0/speed", "25000");
        write("proc/net/route", "Iface\tDestination\neno1\t0001A8C0\t0\neno2\t00000000\t0\n");
        add("eth0", "10.0.0.4", 8); // a container's own link, whose hardware it cannot see
        add("eno1", "10.0.0.1", 8);
        add("eno2", "2001:db8::2", 64);
        add("eno2", "10.0.0.2", 8);
        add("bond0", "10.0.0.3", 8);

        for (int seed = 0; seed < 10; seed++) {
            Collections.shuffle(addresses, new Random(seed));
            assertThat(offers(Hints.builder(), ""))
                    .extracting(Offer::domain)
                    .startsWith("bond0", "eno2", "eno1", "eno2", "eth0", "docker0");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"Docker0|docker0", "loopback|lo lo", "lo,virbr0|virbr0 lo lo", "^lo,docker0|veth1a2b virbr0"})
    void parameterPicksInterfaces(String value, String domains) throws IOException {
        assertThat(offers(Hints.builder(), value)).extracting(Offer::domain).containsExactly(domains.split(" ", -1));
    }

    @Test
    void misspeltInterfaceGetsTheNearest() {
        assertThatThrownBy(() -> offers(Hints.builder(), "dokcer0"))
                .hasMessageContainingAll("tcp.iface", "did you mean 'docker0'");
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, 7000, , , fi_sockaddr_in://127.0.0.1:7000,",
        "127.0.0.9, , , , fi_sockaddr_in://127.0.0.9:0,",
        "fi_sockaddr_in6://[::1]:7, , , , fi_sockaddr_in6://[::1]:7,",
        ", , 127.0.0.1, 7000, fi_sockaddr_in://127.0.0.1:0, fi_sockaddr_in://127.0.0.1:7000",
        ", , , 7000, fi_sockaddr_in://127.0.0.1:0, fi_sockaddr_in://127.0.0.1:7000",
        "127.0.0.9, 5, fi_sockaddr://127.0.0.2:6, , fi_sockaddr_in://127.0.0.9:5, fi_sockaddr_in://127.0.0.2:6"
    })
    void nodeAndServiceBecomeAddresses(
            String host, String port, String peer, String peerPort, String local, String remote) throws IOException {
        List<Offer> offers =
                offers(Hints.builder().source(new Place(host, port)).destination(new Place(peer, peerPort)), "");

        assertThat(offers)
                .extracting(Offer::domain, Offer::localAddress, Offer::remoteAddress)
                .containsExactly(tuple("lo", new Address(local), remote == null ? null : new Address(remote)));
    }

    @Test
    void serviceMayBeAName() throws IOException {
        assumeTrue(Files.exists(Path.of("/etc/services")), "this host names no services");

        assertThat(SocketAddresses.portOf(new Place(null, "SSH"))).isEqualTo(22);
    }

    @ParameterizedTest
    @CsvSource({
        "0.0.0.0, , , is no single address of this host",
        "127.0.0.1, 70000, , is no port",
        "::1, , 127.0.0.1, there is no route"
    })
    void impossiblePlaceIsDeclined(String host, String port, String peer, String reason) {
        assertThatThrownBy(() ->
                        offers(Hints.builder().source(new Place(host, port)).destination(new Place(peer, null)), ""))
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "::",
                "::1",
                "1::",
                "fd00::2",
                "1:0:2:3:4:5:6:7",
                "1::2:0:0:3:4",
                "1:0:0:2::3",
                "10::100",
                "1::10:1"
            })
    void ipv6TextIsTheShortOne(String text) {
        assertThat(SocketAddresses.format(InetAddress.ofLiteral(text))).isEqualTo(text);
    }

    private List<Offer> offers(Hints.Builder hints, String interfaces) throws IOException {
        List<LocalAddress> ranked =
                addresses.stream().sorted(LocalAddress.BEST_FIRST).toList();
        return new SocketOffers(INTERFACES)
                .list(
                        ranked,
                        EngineAttributes.reliable("TEST", AddressFormat.IP),
                        hints.build(),
                        Settings.of(Map.of("tcp.iface", interfaces)));
    }

    private void add(String name, String address, int prefix) {
        addresses.add(new LocalAddress(
                Device.inspect(root, name, name.equals("lo")), InetAddress.ofLiteral(address), prefix));
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }
}
