package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Subscription;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The udp provider against plain sockets on loopback, with its fragment and without. */
@Timeout(60)
@ParameterizedClass
@ValueSource(booleans = {true, false})
class UdpIT {
    private final boolean fragment;
    private final Lab lab;
    private final Node node;

    UdpIT(boolean fragment) {
        this.fragment = fragment && Platform.hasFragments();
        lab = new Lab(
                fragment ? Platform.registry() : Platform.registryWithoutFragments(),
                () -> Platform.fastest("udp").endpointType(EndpointType.DATAGRAM));
        node = lab.node();
    }

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void messageIsOneDatagramWithNoHeader() throws IOException {
        try (DatagramSocket plain = plainSocket()) {
            long peer = node.peers().insert(addressOf(plain));
            for (int size : new int[] {0, 1, 1472}) {
                byte[] message = lab.bytes(size);
                node.endpoint().send(message, 0, size, peer, 0);
                lab.next(node).succeeded();
                DatagramPacket packet = new DatagramPacket(new byte[2000], 2000);
                plain.receive(packet);
                assertThat(Arrays.copyOf(packet.getData(), packet.getLength())).isEqualTo(message);
                plain.send(packet);
                assertThat(receive(node)).isEqualTo(message);
            }
            assertThatThrownBy(() -> node.endpoint().send(new byte[1473], 0, 1473, peer, 0))
                    .hasMessageContaining("1472");
        }
    }

    @Test
    void batchKeepsItsBoundariesAndItsPeers() {
        List<Node> receivers = List.of(lab.node(), lab.node());
        Random random = new Random(1);
        List<List<byte[]>> sent = List.of(new ArrayList<>(), new ArrayList<>());
        for (int run = 0; run < 12; run++) {
            int to = random.nextInt(2);
            int size = new int[] {0, 8, 700, 1472}[run % 4];
            for (int left = size == 8 ? 70 : 1 + random.nextInt(size == 0 ? 2 : 20); left > 0; left--) {
                byte[] message = lab.bytes(size);
                sent.get(to).add(message);
                node.endpoint().send(message, 0, size, node.peer(receivers.get(to)), 0, 0, Flags.MORE, 0);
            }
            lab.next(node).succeeded();
        }
        for (int to = 0; to < 2; to++) {
            for (byte[] message : sent.get(to)) {
                assertThat(receive(receivers.get(to))).isEqualTo(message);
            }
        }
    }

    @Test
    void batchCrossesIpv6AndItsSourceIsKnown() throws IOException {
        assumeTrue(NetworkInterface.getByInetAddress(InetAddress.ofLiteral("::1")) != null, "this test needs IPv6");
        Node sender = lab.node(hints -> hints.localHost("::1"));
        Node receiver = lab.node(hints -> hints.localHost("::1"));
        long source = receiver.peer(sender);
        List<byte[]> messages = Stream.generate(() -> lab.bytes(1472)).limit(10).toList();
        messages.forEach(message -> sender.sendUntagged(message, receiver, Flags.MORE, 0));
        for (byte[] message : messages) {
            byte[] buffer = receiver.receiveUntagged(1472, 0);
            assertThat(lab.next(receiver).succeeded().peer()).isEqualTo(source);
            assertThat(buffer).isEqualTo(message);
        }
    }

    @Test
    void sleeperIsWokenAndStrangerIsNamed() throws Exception {
        Node sleeper = lab.automaticNode();
        try (DatagramSocket plain = plainSocket()) {
            sleeper.endpoint().receive(new byte[4], 0, 4, AddressVector.ANY, 0);
            Thread.sleep(20);
            plain.send(new DatagramPacket(new byte[4], 4, socketOf(sleeper)));
            Address[] source = new Address[1];
            sleeper.queue().await(completion -> source[0] = completion.unknownSource(), Duration.ofSeconds(30));
            assertThat(source[0]).isEqualTo(addressOf(plain));
        }
    }

    @Test
    void groupReachesItsMembersUntilTheyLeave() throws IOException {
        Node first = lab.node();
        Node second = lab.node();
        Address group = new Address("239.255.77.1:" + socketOf(node).getPort());
        long everyone = node.peers().insert(group);
        Subscription membership = first.endpoint().join(group);
        second.endpoint().join(group);
        node.endpoint().inject(new byte[] {1}, 0, 1, everyone);
        assertThat(receive(first)).containsExactly(1);
        assertThat(receive(second)).containsExactly(1);

        membership.close();
        node.endpoint().inject(new byte[] {2}, 0, 1, everyone);
        assertThat(receive(second)).containsExactly(2);
        node.endpoint().inject(new byte[] {3}, 0, 1, node.peer(first));
        assertThat(receive(first)).containsExactly(3);
        assertThatThrownBy(() -> node.endpoint().join(first.endpoint().address()))
                .hasMessageContaining("no multicast");
    }

    @Test
    void closedPortCostsNoOtherDatagram() {
        Node closed = lab.node();
        long gone = node.peer(closed);
        lab.close(closed);
        Node open = lab.node();
        node.endpoint().inject(new byte[1], 0, 1, gone);
        node.endpoint().inject(new byte[] {7}, 0, 1, node.peer(open));
        assertThat(receive(open)).containsExactly(7);
        node.endpoint().send(new byte[1], 0, 1, gone, 0, 0, Flags.TRANSMIT_COMPLETE, 0);
        assertThat(lab.next(node).code()).isEqualTo(fragment ? ErrorCode.PEER_UNREACHABLE : null);
    }

    @Test
    void whatNobodyReceivesIsDroppedPastTheBound() {
        Node full = lab.node(hints -> hints.unexpectedBytes(16 << 10));
        for (int i = 0; i < 200; i++) {
            node.endpoint().inject(new byte[1000], 0, 1000, node.peer(full));
            full.poll();
        }
        lab.settle();
        for (int i = 0; i < 200; i++) {
            full.endpoint().receive(new byte[1000], 0, 1000, AddressVector.ANY, 0);
        }
        lab.settle();
        assertThat(full.done()).hasSizeBetween(1, 16);
    }

    private byte[] receive(Node at) {
        byte[] buffer = new byte[2000];
        at.endpoint().receive(buffer, 0, buffer.length, AddressVector.ANY, 0);
        return Arrays.copyOf(buffer, (int) lab.next(at).succeeded().length());
    }

    static DatagramSocket plainSocket() throws IOException {
        DatagramSocket socket = new DatagramSocket(0, InetAddress.ofLiteral("127.0.0.1"));
        socket.setSoTimeout(30_000);
        return socket;
    }

    static Address addressOf(DatagramSocket socket) {
        return new Address("fi_sockaddr_in://127.0.0.1:" + socket.getLocalPort());
    }

    static InetSocketAddress socketOf(Node node) {
        return new InetSocketAddress(
                InetAddress.ofLiteral("127.0.0.1"),
                Integer.parseInt(node.endpoint().address().text().replaceAll(".*:", "")));
    }
}
