package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.ErrorCode;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A plain socket plays a C peer of rxd, byte by byte, and also sends what no peer should. */
@Timeout(60)
class RxdWireIT {
    private static final int TAGGED = 1;
    private static final int READ = 2;
    private static final int WRITE = 4;
    private static final int ATOMIC = 6;
    private static final int HELLO = 9;
    private static final int WELCOME = 10;
    private static final int ACK = 11;
    private static final int DATA = 12;
    private static final int ANSWER = 13;
    private static final int HAS_TAG = 0x10;
    private static final int INLINE = 0x20;

    private final Lab lab = Platform.lab("udp;ofi_rxd");
    private final Node node = lab.node(hints -> hints.unexpectedBytes(0));
    private final DatagramSocket socket = UdpIT.plainSocket();
    private int id;

    RxdWireIT() throws IOException {}

    @AfterEach
    void close() {
        lab.close();
        socket.close();
    }

    @Test
    void packetsAreTakenOnceAndInOrderAndOnlyFromTheirPeer() throws IOException {
        greet();
        List<byte[]> buffers = List.of(node.receive(8, 5, 0), node.receive(8, 5, 1), node.receive(8, 5, 2));
        try (DatagramSocket impostor = UdpIT.plainSocket()) {
            send(impostor, message(0, 66));
        }
        send(socket, message(0, 66).putInt(4, id + 1));
        send(socket, message(0, 66).put(0, (byte) 3));
        send(socket, message(1L << 40, 66));
        send(socket, ByteBuffer.allocate(3).put((byte) 2));
        send(socket, packet(ACK, 0, 1000, 128L << 32, 0));
        for (int sequence : new int[] {2, 1, 1, 0, 0}) {
            send(socket, message(sequence, 10 + sequence));
        }
        assertThat(lab.next(node, 3)).allSatisfy(Done::succeeded);
        assertThat(buffers).extracting(buffer -> (int) buffer[0]).containsExactly(10, 11, 12);
        awaitAcknowledgement(3, 128);
    }

    @Test
    void refusedMessageIsAcknowledgedWithAShutWindow() throws IOException {
        greet();
        send(socket, message(0, 7));
        awaitAcknowledgement(1, 0);
        byte[] buffer = node.receive(8, 5, 0);
        lab.next(node).succeeded();
        assertThat(buffer[0]).isEqualTo((byte) 7);
        awaitAcknowledgement(1, 128);
    }

    @Test
    void numberingGoesOnWhereThePeerExpectsAndALostPacketComesAgain() throws IOException {
        node.endpoint().sendTagged(new byte[] {9}, 0, 1, node.peers().insert(UdpIT.addressOf(socket)), 5, 0);
        ByteBuffer hello = await(HELLO);
        assertThat(hello.limit()).isEqualTo(88);
        assertThat((int) Character.reverseBytes(hello.getChar(26)))
                .isEqualTo(UdpIT.socketOf(node).getPort());
        id = (int) hello.getLong(16);
        send(socket, packet(WELCOME, 0, 0, id, 1));
        await(DATA);
        send(socket, packet(ACK, 0, 700, 128L << 32, 0));
        ByteBuffer sent = await(TAGGED);
        assertThat(sent)
                .isEqualTo(packet(TAGGED, HAS_TAG | INLINE, 700, 5)
                        .putInt(4, 1)
                        .put((byte) 9)
                        .flip());
        assertThat(await(TAGGED)).isEqualTo(sent);
        send(socket, packet(ACK, 0, 701, 128L << 32, 0));
        lab.next(node).succeeded();
    }

    @Test
    void secondHelloIsARestart() throws IOException {
        greet();
        node.receive(8, 5, 0);
        send(socket, message(0, 1));
        lab.next(node).succeeded();
        ByteBuffer ofOldLife = message(0, 2);
        node.receive(8, node.peers().insert(UdpIT.addressOf(socket)), 6, 0, 0);
        while (node.done().isEmpty()) {
            send(socket, hello());
            lab.settle();
        }
        assertThat(lab.next(node).error()).hasMessageContaining("restarted");
        greet();
        byte[] buffer = node.receive(8, 5, 0);
        send(socket, ofOldLife);
        send(socket, message(0, 3));
        lab.next(node).succeeded();
        assertThat(buffer[0]).isEqualTo((byte) 3);
    }

    @Test
    void malformedPacketCostsOnlyItsLink() throws IOException {
        MemoryRegion region = node.domain().register(Arena.ofAuto().allocate(4096, 8), RegionOptions.READ_WRITE);
        long key = region.key();
        long at = region.address();
        long oneRange = 1L << 32;
        List<ByteBuffer> malformed = List.of(
                packet(3, INLINE, 0),
                packet(TAGGED, HAS_TAG, 0, 5),
                packet(TAGGED, INLINE, 0),
                packet(TAGGED, HAS_TAG, 0, 5, -1, 1, 0),
                packet(TAGGED, HAS_TAG, 0, 5, 4, 1, 0, -1),
                packet(DATA, 0, 0, 0, 0, -1),
                packet(ANSWER, 0, 0, 77, 0, -1),
                packet(READ, INLINE, 0, at, 8, key),
                packet(READ, 0, 0, 8, 1, 5 * oneRange, at, 8, key),
                packet(READ, 0, 0, 9, 1, oneRange, at, 8, key),
                packet(WRITE, INLINE, 0, at, 4, key, -1),
                packet(WRITE, INLINE, 0, at, -8, key, -1),
                packet(ATOMIC, INLINE, 0, at, 8, key, 6 | 99L << 32, -1),
                packet(ATOMIC, INLINE, 0, at, 16, key, 6 | 2L << 32, -1));
        long peer = node.peers().insert(UdpIT.addressOf(socket));
        for (ByteBuffer packet : malformed) {
            greet();
            node.receive(1, peer, 6, 0, 0);
            send(socket, packet.putInt(4, id));
            assertThat(lab.next(node).code())
                    .as("case %d", malformed.indexOf(packet))
                    .isEqualTo(ErrorCode.PROTOCOL);
        }
        assertThat(region.segment().toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
    }

    @Test
    void hellosOfManyStrangersPushOutOnlyEachOther() throws IOException {
        greet();
        node.receive(8, 5, 0);
        send(socket, message(0, 1));
        lab.next(node).succeeded();
        ByteBuffer ofFriend = message(1, 2);
        try (DatagramSocket first = UdpIT.plainSocket()) {
            send(first, hello());
            DatagramPacket welcome = new DatagramPacket(new byte[32], 32);
            first.receive(welcome);
            for (int i = 0; i < 1500; i++) {
                try (DatagramSocket stranger = UdpIT.plainSocket()) {
                    send(stranger, hello());
                    stranger.receive(new DatagramPacket(new byte[32], 32));
                }
            }
            byte[] buffer = node.receive(8, 5, 0);
            id = (int) ByteBuffer.wrap(welcome.getData())
                    .order(ByteOrder.nativeOrder())
                    .getLong(24);
            send(first, message(0, 66));
            send(socket, ofFriend);
            lab.next(node).succeeded();
            assertThat(buffer[0]).isEqualTo((byte) 2);
        }
    }

    private void greet() throws IOException {
        send(socket, hello());
        ByteBuffer welcome = await(WELCOME);
        assertThat(welcome.getLong(16)).isOne();
        id = (int) welcome.getLong(24);
    }

    private ByteBuffer hello() {
        return packet(HELLO, 0, 0, 1).position(88);
    }

    private ByteBuffer message(long sequence, long word) {
        return packet(TAGGED, HAS_TAG | INLINE, sequence, 5, word);
    }

    private ByteBuffer packet(int type, int flags, long sequence, long... words) {
        ByteBuffer packet = ByteBuffer.allocate(200).order(ByteOrder.nativeOrder());
        packet.put((byte) 2).put((byte) type).putShort((short) flags).putInt(id).putLong(sequence);
        LongStream.of(words).forEach(packet::putLong);
        return packet;
    }

    private void send(DatagramSocket from, ByteBuffer packet) throws IOException {
        from.send(new DatagramPacket(packet.array(), packet.arrayOffset(), packet.position(), UdpIT.socketOf(node)));
    }

    private ByteBuffer await(int type) throws IOException {
        DatagramPacket packet = new DatagramPacket(new byte[2000], 2000);
        do {
            socket.receive(packet);
        } while (packet.getData()[1] != type);
        return ByteBuffer.wrap(packet.getData(), 0, packet.getLength()).order(ByteOrder.nativeOrder());
    }

    private void awaitAcknowledgement(long sequence, int window) throws IOException {
        ByteBuffer ack;
        do {
            ack = await(ACK);
        } while (ack.getLong(8) != sequence);
        assertThat(ack.getInt(20)).isEqualTo(window);
    }
}
