package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets into an {@code ofi_link} endpoint, and who counts as the same peer. */
@Timeout(60)
class LinkAdmissionIT {
    private static final byte[] KEY = "sixteen bytes or more".getBytes(StandardCharsets.UTF_8);
    private static final long HELLO = 32L << 32;
    private static final long CHALLENGE = 33L << 32;
    private static final long REFUSAL = 36L << 32;

    @AutoClose
    final Lab lab = Platform.lab("ofi_link");

    @AutoClose
    final Lab bare = Platform.lab("tcp");

    final Node server = lab.node();
    final Node client = lab.node();

    @Test
    void addressIsShortAndOnlyItsTextHasTheSecret() {
        Address address = server.endpoint().address();
        assertThat(address.text())
                .matches("fi_link://shm=\\w{16},tcp=127.0.0.1:\\d+,udp\\+ofi_rxd=127.0.0.1:\\d+#[\\w-]{22}");
        assertThat(address.toString()).doesNotContain(address.secret());
        assertThat(client.peers()
                        .lookup(client.peers().insert(new Address(" " + address.text() + "\n")))
                        .text())
                .isEqualTo(address.text());
        assertThatThrownBy(() -> client.peers().insert(new Address(address.text() + "x")))
                .hasMessageContaining("is damaged")
                .hasMessageNotContaining(address.secret());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "#AAAAAAAAAAAAAAAAAAAAAA"})
    void peerWithoutTheSecretGetsNothingIn(String secret) {
        MemoryRegion region = server.domain().register(Arena.ofAuto().allocate(8), RegionOptions.READ_WRITE);
        server.receiveUntagged(1, 0);
        long peer = client.peers().insert(new Address(server.endpoint().address() + secret));
        client.endpoint().send(new byte[] {1}, 0, 1, peer, 1);
        client.endpoint().write(new byte[] {1}, 0, 1, peer, 0, region.key(), 0, Flags.NONE, 2);

        assertThat(lab.next(client, 2)).allSatisfy(done -> {
            assertThat(done.code()).isEqualTo(ErrorCode.ACCESS);
            assertThat(done.error()).hasMessageContaining("has another secret");
        });
        assertThat(server.done()).isEmpty();
        assertThat(region.segment().get(ValueLayout.JAVA_LONG, 0)).isZero();
        Traffic.exchange(lab, client, server, 8);
    }

    @Test
    void endpointOfThePathItselfGetsNoMessageInAndReachesNoRegion() {
        MemoryRegion region = server.domain().register(Arena.ofAuto().allocate(8), RegionOptions.READ_WRITE);
        server.receive(8, AddressVector.ANY, 0, -1, 0);
        Node stranger = bare.node();
        long peer = stranger.peers().insert(tcpOf(server));
        try (Warnings _ = new Warnings()) {
            stranger.endpoint().send(new byte[8], 0, 8, peer, 0, 1L << 32, Flags.TAGGED | Flags.DATA, 1);
            stranger.endpoint().write(new byte[] {1}, 0, 1, peer, 0, region.key(), 0, Flags.NONE, 2);
            assertThat(bare.next(stranger, 2).getLast().error()).isNotNull();
        }
        lab.settle();
        assertThat(server.done()).isEmpty();
        assertThat(region.segment().get(ValueLayout.JAVA_LONG, 0)).isZero();
    }

    @Test
    void authKeyTakesThePlaceOfTheSecret() {
        Stream.of(server, client).forEach(node -> node.reopen(options -> options.authKey(KEY)));
        assertThat(server.endpoint().address().secret()).isEmpty();
        Traffic.exchange(lab, client, server, 8);

        client.reopen(options -> options.authKey(new byte[16]));
        client.send(new byte[1], server, 1, 0);
        assertThat(lab.next(client).code()).isEqualTo(ErrorCode.ACCESS);
        assertThatThrownBy(() -> server.options().authKey(new byte[15])).hasMessageContaining("at least 16 bytes");
        assertThatThrownBy(() -> bare.node().reopen(options -> options.authKey(KEY)))
                .hasMessage("tcp cannot check an auth key; ofi_link can");
    }

    @Test
    void serverAnswersAClientWhoseSecretItWasNeverTold() {
        server.receive(1, 1, 0);
        client.send(new byte[1], server, 1, 0);
        Address caller = lab.next(server).succeeded().unknownSource();
        assertThat(caller.secret()).isEmpty();

        byte[] answer = client.receive(1, 2, 0);
        server.endpoint().sendTagged(new byte[] {9}, 0, 1, server.peers().insert(caller), 2, 0);
        lab.next(client, 2).forEach(Done::succeeded);
        assertThat(answer).containsExactly(9);
    }

    @Test
    void restartedPeerGetsNothingThatWasMeantForTheOld() throws Exception {
        int port = Namespace.freePort();
        Address address = new Address("fi_link://localhost:" + port);
        client.reopen(options -> options.authKey(KEY));
        long peer = client.peers().insert(address);
        try (Child old = new Child(Child.java(LinkAdmissionIT.class, List.of(), port))) {
            assertThat(old.readLine()).isEqualTo("fi_link://127.0.0.1:" + port);
            client.endpoint().send(new byte[1], 0, 1, peer, 1, 0, Flags.TAGGED | Flags.DELIVERY_COMPLETE, 0);
            lab.next(client).succeeded();
        }
        client.endpoint().send(new byte[] {1}, 0, 1, peer, 1, 0, Flags.TAGGED | Flags.DELIVERY_COMPLETE, 0);
        Node reborn = lab.node(hints -> hints.localPort(port));
        reborn.reopen(options -> options.authKey(KEY));
        byte[] first = reborn.receive(1, 1, 0);
        assertThat(lab.next(client).error()).hasMessageContaining("was restarted");

        client.endpoint().sendTagged(new byte[] {2}, 0, 1, peer, 1, 0);
        lab.next(reborn).succeeded();
        assertThat(first).containsExactly(2);
        assertThatThrownBy(() -> lab.node(hints -> hints.localPort(port))).hasMessageContaining("" + port);
    }

    /** The peer that is killed. */
    public static void main(String[] arguments) throws IOException {
        Node node = new Node(
                Platform.registry(),
                Platform.defaults("ofi_link")
                        .localPort(Integer.parseInt(arguments[0]))
                        .build());
        node.reopen(options -> options.authKey(KEY));
        System.out.println(node.endpoint().address());
        System.in.transferTo(OutputStream.nullOutputStream());
    }

    @ParameterizedTest
    @CsvSource({"1, 1, true", "1, 9, true", "2, 9, false"})
    void helloIsAnsweredWithTheHighestCommonVersion(byte oldest, byte newest, boolean common) {
        Node caller = bare.node();
        byte[] answer = caller.receive(64, 5, 0);
        byte[] hello = Arrays.copyOf(new byte[] {oldest, newest}, 18);
        caller.endpoint()
                .send(
                        hello,
                        0,
                        18,
                        caller.peers().insert(tcpOf(server)),
                        5,
                        HELLO,
                        Flags.TAGGED | Flags.DATA | Flags.INJECT,
                        0);

        assertThat(bare.next(caller).succeeded().data()).isEqualTo(common ? CHALLENGE : REFUSAL);
        assertThat(answer).startsWith(common ? new byte[] {1} : new byte[] {0, 1, 1});
    }

    @Test
    void noCommonVersionIsAClearError() {
        Node future = bare.node();
        future.receive(64, AddressVector.ANY, 0, -1, 0);
        Address address =
                new Address(future.endpoint().address().text().replace("fi_sockaddr_in://", "fi_link://tcp="));
        client.endpoint().send(new byte[1], 0, 1, client.peers().insert(address), 0);
        Done hello = bare.next(future).succeeded();
        future.endpoint()
                .send(
                        new byte[] {0, 4, 6},
                        0,
                        3,
                        future.peers().insert(hello.unknownSource()),
                        hello.tag(),
                        REFUSAL,
                        Flags.TAGGED | Flags.DATA,
                        0);

        assertThat(lab.next(client).error())
                .hasMessage(address + " speaks versions 4 to 6 of the link protocol, and this side 1 to 1");
    }

    @ParameterizedTest
    @CsvSource({"versions-1-7, ", "versions-3-7, 3 to 7", ", 1 to 1"})
    void shmAgreesOnAVersionToo(String published, String theirs) throws IOException {
        try (Lab shm = Platform.lab("shm")) {
            Node sender = shm.node();
            Node receiver = shm.node();
            Path link = Path.of(
                    receiver.endpoint().address().text().replace("fi_shm://", "/dev/shm/weft-") + ".ffffffffffffffff");
            Files.delete(link);
            if (published != null) {
                Files.createSymbolicLink(link, Path.of(published));
            }
            if (theirs == null) {
                Traffic.exchange(shm, sender, receiver, 8);
            } else {
                sender.send(new byte[1], receiver, 1, 0);
                assertThat(shm.next(sender).error())
                        .hasMessageEndingWith(
                                "it speaks versions " + theirs + " of the shm protocol, and this side 2 to 2");
            }
        }
    }

    private static Address tcpOf(Node node) {
        return new Address(node.endpoint().address().text().replaceFirst(".*tcp=([^,]+).*", "$1"));
    }
}
