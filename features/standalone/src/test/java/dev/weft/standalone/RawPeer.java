package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.conformance.Node;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A plain socket that poses as a little-endian tcp RDM endpoint, and sends whatever frames it is told to. */
final class RawPeer implements AutoCloseable {
    static final int MESSAGE = 0;
    static final int TAGGED = 1;
    static final int READ = 2;
    static final int RESPONSE = 3;
    static final int WRITE = 4;
    static final int READY_TO_SEND = 5;
    static final int CLEAR_TO_SEND = 6;
    static final int RENDEZVOUS_DATA = 7;

    static final int HAS_DATA = 0x1;
    static final int ACKNOWLEDGE = 0x4;

    /** A frame as it was received, with the words of its header after the first 16 bytes. */
    record Received(int operation, int flags, int operationData, List<Long> words, ByteBuffer payload) {}

    /** The port that it claims. Holding that keeps anyone else from being dialled there. */
    private final ServerSocket claimed = new ServerSocket(0, 50, InetAddress.ofLiteral("127.0.0.1"));

    private final Socket socket;

    RawPeer(Node node) throws IOException {
        int port = Integer.parseInt(node.endpoint().address().text().replaceAll(".*:", ""));
        socket = new Socket(claimed.getInetAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(30_000);
        ByteBuffer request = ByteBuffer.allocate(40).put(0, (byte) 3).putShort(2, (short) 8);
        request.put(24, (byte) 1).put(32, (byte) 1).putShort(34, (short) claimed.getLocalPort());
        send(request.array());
        assertThat(read(40).get(1)).isEqualTo((byte) 1);
    }

    /** The count of segments follows from the words of a read or a write. */
    static byte[] frame(int operation, int flags, int operationData, byte[] payload, long... words) {
        int header = 16 + words.length * Long.BYTES;
        ByteBuffer frame = ByteBuffer.allocate(header + payload.length).order(ByteOrder.LITTLE_ENDIAN);
        frame.put((byte) 3).put((byte) operation).putShort((short) flags).put((byte) operationData);
        frame.put((byte) (operation == READ || operation == WRITE ? words.length / 3 : 0));
        frame.put((byte) header).put((byte) 0).putLong(frame.capacity());
        LongStream.of(words).forEach(frame::putLong);
        return frame.put(payload).array();
    }

    Address address() {
        return new Address("127.0.0.1:" + claimed.getLocalPort());
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    void acknowledge() throws IOException {
        send(frame(MESSAGE, 0, 2, new byte[0]));
    }

    Received next() throws IOException {
        ByteBuffer base = read(16);
        int header = Byte.toUnsignedInt(base.get(6));
        ByteBuffer words = read(header - 16);
        return new Received(
                base.get(1),
                base.getShort(2),
                Byte.toUnsignedInt(base.get(4)),
                Stream.generate(words::getLong)
                        .limit(words.remaining() / Long.BYTES)
                        .toList(),
                read((int) base.getLong(8) - header));
    }

    void awaitEnd() {
        try {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (IOException reset) {
            assertThat(reset).hasMessageContaining("reset");
        }
    }

    @Override
    public void close() throws IOException {
        claimed.close();
        socket.close();
    }

    private ByteBuffer read(int count) throws IOException {
        byte[] bytes = new byte[count];
        new DataInputStream(socket.getInputStream()).readFully(bytes);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
