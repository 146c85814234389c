package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.conformance.Done;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A plain socket that speaks the tcp protocol, well and badly. */
class TcpWireIT extends Witnessed {
    private static final int CLAIMED_PORT = 7;

    TcpWireIT() throws InterruptedException {
        super("tcp");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            474554202f20485454502f312e310d0a486f73743a206c6f63616c686f73740d0a0d0a | version 71
            0309000800000000000000000000000000000000000000000100000000000000       | unknown type 9
            0300ffff00000000000000000000000000000000000000000100000000000000       | 65535 bytes
            0301000000000000000000000000000000000000000000000100000000000000       | no request
            """)
    void badGreetingEndsItsConnection(String hex, String reason) throws Exception {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(HexFormat.of().parseHex(hex));
            assertThat(warnings.next()).contains("refused a connection", reason);
            awaitEnd(socket);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            09000000 00001000 1000000000000000                                   | version 9
            03080000 00001000 1000000000000000                                   | operation 8
            03ff0000 00001000 1000000000000000                                   | operation -1
            03010000 00001000 1000000000000000                                   | header of 16 bytes
            03000000 00001000 0800000000000000                                   | length of 8
            03000000 00001000 0000000000000080                                   | length of -9223372036854775808
            03000000 02001000 1000000000000000                                   | acknowledgement
            03000000 02001000 1100000000000000                                   | length of 17
            03030000 00001000 1000000000000000                                   | response that nobody asked for
            03000000 00012800 2800000000000000                                   | has a header of 40
            03020000 00001000 1000000000000000                                   | has 0 segments
            03040000 00058800 8800000000000000                                   | has 5 segments
            03040000 00022800 2800000000000000                                   | header of 40 bytes
            03040100 00012800 2800000000000000                                   | header of 40 bytes
            03020000 00012800 2900000000000000                                   | length of 41
            03060000 01001000 1000000000000000                                   | clears transfer 1
            03060000 01001000 1100000000000000                                   | length of 17
            03070000 01001000 1800000000000000                                   | data for transfer 1
            03050000 01002000 2000000000000000 0000000000000000 ffffffffffffffff | announces a message of -1
            """)
    void badFrameEndsItsConnection(String hex, String reason) throws Exception {
        try (Socket socket = greet(ByteOrder.LITTLE_ENDIAN)) {
            socket.getOutputStream().write(HexFormat.of().parseHex(hex.replace(" ", "")));
            assertThat(warnings.next()).contains("127.0.0.1:" + CLAIMED_PORT, reason);
            awaitEnd(socket);
        }
    }

    @Test
    void randomBytesEndOnlyTheirConnections() throws Exception {
        for (int round = 0; round < 100; round++) {
            try (Socket socket = round % 4 == 0 ? connect() : greet(ByteOrder.LITTLE_ENDIAN)) {
                byte[] garbage = lab.bytes(300);
                garbage[0] = 3;
                garbage[1] &= 7;
                socket.getOutputStream().write(garbage);
                assertThat(warnings.next()).startsWith("WARNING");
                awaitEnd(socket);
            }
        }
    }

    @Test
    void peerOfTheOtherByteOrderGetsBigEndianFramesAndMaySendByteByByte() throws Exception {
        String frame =
                "03 01 0001 00 00 20 00 0000000000000023 0000000000000005 0000000000000009 616263".replace(" ", "");
        try (Socket socket = greet(ByteOrder.BIG_ENDIAN)) {
            byte[] buffer = victim.receive(3, 9, 1);
            for (byte each : HexFormat.of().parseHex(frame)) {
                socket.getOutputStream().write(each);
                Thread.sleep(1);
            }
            Done done = victim.await().succeeded();
            assertThat(done.data()).isEqualTo(5);

            victim.endpoint()
                    .send(
                            buffer,
                            0,
                            3,
                            victim.peers().insert(done.unknownSource()),
                            9,
                            5,
                            Flags.TAGGED | Flags.DATA | Flags.INJECT,
                            0);
            assertThat(HexFormat.of().formatHex(socket.getInputStream().readNBytes(35)))
                    .isEqualTo(frame);
        }
    }

    @Test
    void listenerThatStaysSilentTimesOutNamingBothAddresses() throws Exception {
        System.setProperty("weft.tcp.connectTimeoutSeconds", "1");
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            Node node = lab.node();
            node.endpoint().send(new byte[1], 0, 1, node.peers().insert(new Address(address)), 0);

            Done done = node.await();
            assertThat(done.code()).isEqualTo(ErrorCode.TIMED_OUT);
            assertThat(done.error())
                    .hasMessageContainingAll(address, node.endpoint().address().text());
        } finally {
            System.clearProperty("weft.tcp.connectTimeoutSeconds");
        }
    }

    @Test
    void peerThatComesBackOnItsPortIsReachedAgain() {
        Node first = lab.node();
        int port = portOf(first);
        assertThatThrownBy(() -> lab.node(hints -> hints.localPort(port))).hasMessageContaining("cannot listen on");
        lab.close(first);
        for (int round = 0; round < 5; round++) {
            Node reborn = lab.node(hints -> hints.localPort(port));
            reborn.receive(1, 1, 0);
            victim.send(new byte[1], reborn, 1, 0);
            lab.next(reborn).succeeded();
            lab.next(victim).succeeded();
            victim.receive(1, victim.peer(reborn), 1, 0, 0);
            lab.close(reborn);
            assertThat(lab.next(victim).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        }
    }

    @Test
    void peerThatComesBackWhileItsOldMessagesAreHeldBackIsReachedAndTheyStillArrive() {
        Node slow = lab.node(hints -> hints.unexpectedBytes(0));
        Node first = lab.node();
        first.send(new byte[] {1}, slow, 1, 0);
        lab.next(first).succeeded();
        slow.receive(1, slow.peer(first), 2, 0, 0);
        lab.close(first);
        assertThat(lab.next(slow).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);

        Node reborn = lab.node(hints -> hints.localPort(portOf(first)));
        reborn.receive(1, 3, 0);
        slow.send(new byte[1], reborn, 3, 0);
        lab.next(reborn).succeeded();
        lab.next(slow).succeeded();
        byte[] old = slow.receive(1, 1, 0);
        lab.next(slow).succeeded();
        assertThat(old).containsExactly(1);
    }

    @Test
    void portIsFreeAsSoonAsItsEndpointIsClosed() {
        Node first = lab.node();
        lab.close(first);
        Node node = lab.node(hints -> hints.localPort(portOf(first)));
        Endpoint endpoint = node.endpoint();
        for (int round = 0; round < 200; round++) {
            endpoint.close();
            endpoint = node.domain().openEndpoint(node.peers(), node.queue());
        }
        assertThat(endpoint.address()).isEqualTo(first.endpoint().address());
    }

    /** Asking the JVM for direct memory that it does not have takes half a second each time. */
    @Test
    void peerThatIsShortOfDirectMemoryKeepsAnswering() throws Exception {
        try (Child echo = Child.peer("tcp", "echo", "-XX:MaxDirectMemorySize=" + (PeerMain.LONGEST + 100_000))) {
            long peer = victim.peers().insert(echo.readAddress());
            byte[] message = lab.bytes(90_000);
            for (int round = 0; round < 200; round++) {
                byte[] answer = victim.receive(message.length, 1, 0);
                victim.endpoint().sendTagged(message, 0, message.length, peer, 1, 0);
                victim.await().succeeded();
                victim.await().succeeded();
                assertThat(Arrays.mismatch(answer, message)).isEqualTo(-1);
            }
        }
    }

    private static int portOf(Node node) {
        return Integer.parseInt(node.endpoint().address().text().replaceAll(".*:", ""));
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), portOf(victim));
        socket.setTcpNoDelay(true);
        return socket;
    }

    private Socket greet(ByteOrder order) throws IOException {
        ByteBuffer request = ByteBuffer.allocate(40).put(0, (byte) 3).putShort(2, (short) 8);
        request.put(32, (byte) 1)
                .putShort(34, (short) CLAIMED_PORT)
                .order(order)
                .putLong(24, 1);
        Socket socket = connect();
        socket.getOutputStream().write(request.array());
        assertThat(HexFormat.of().formatHex(socket.getInputStream().readNBytes(40)))
                .matches("03010008.{56}81000007.{8}");
        return socket;
    }

    private static void awaitEnd(Socket socket) {
        try {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (IOException reset) {
            assertThat(reset).hasMessageContaining("reset");
        }
    }
}
