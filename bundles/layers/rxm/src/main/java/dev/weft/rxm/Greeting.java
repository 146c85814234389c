package dev.weft.rxm;

import dev.weft.api.Address;
import dev.weft.engine.net.SocketAddresses;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What a peer says of itself in its connection data, in the host's byte order.
 *
 * <pre>
 * request  version 1 (1), byte order (1), the two versions of a header (1, 1), listening port (2), flow control (1),
 *          zero (1), buffer size (4), queue size (4), id (8)
 * accept   id (8), queue size (4), flow control (1), zero (3)
 * reject   version 1 (1), reason (1)
 * </pre>
 *
 * Where the core's addresses have no port, the listening address follows a request as text.
 *
 * @param life the upper half of the id, which changes when the peer restarts
 * @param index the lower half, which every packet to the peer repeats
 */
record Greeting(int life, int index) {
    static final int REQUEST_SIZE = 24;

    private static final int ACCEPT_SIZE = 16;
    private static final int QUEUE_SIZE = 1024;
    private static final byte VERSION = 1;
    private static final byte BYTE_ORDER = (byte) (ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? 2 : 1);
    private static final byte NO_FLOW_CONTROL = 2;
    private static final byte REFUSED = 1;
    private static final byte ALREADY_CONNECTING = 2;
    private static final byte[] VERSIONS = {VERSION, BYTE_ORDER, Header.CONTROL_VERSION, Header.ANNOUNCED_VERSION};

    /** C puts its process id here and only compares it. A random number also tells apart two lives in one process. */
    static Greeting ofNewEndpoint() {
        return new Greeting(ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE), Header.OWN_INDEX);
    }

    byte[] request(Address listening, int bufferSize) {
        byte[] name = isSocket(listening) ? new byte[0] : listening.text().getBytes(StandardCharsets.UTF_8);
        return view(new byte[REQUEST_SIZE + name.length])
                .put(VERSIONS)
                .putShort((short)
                        (isSocket(listening) ? SocketAddresses.parse(listening).getPort() : 0))
                .put(NO_FLOW_CONTROL)
                .put((byte) 0)
                .putInt(bufferSize)
                .putInt(QUEUE_SIZE)
                .putLong(id())
                .put(name)
                .array();
    }

    byte[] accept() {
        return view(new byte[ACCEPT_SIZE])
                .putLong(id())
                .putInt(QUEUE_SIZE)
                .put(NO_FLOW_CONTROL)
                .array();
    }

    /** A request that every peer rejects. */
    static byte[] knock() {
        return new byte[REQUEST_SIZE];
    }

    static boolean isKnock(byte[] request) {
        return Arrays.equals(request, knock());
    }

    static byte[] refusal() {
        return new byte[] {VERSION, REFUSED};
    }

    /** A reject after which the caller waits for this side's request, or tries again. */
    static byte[] deferral() {
        return new byte[] {VERSION, ALREADY_CONNECTING};
    }

    /** Throws if the two sides cannot talk. */
    static Greeting ofRequest(byte[] request, int bufferSize) {
        Header.check(
                request.length >= REQUEST_SIZE && Arrays.equals(request, 0, 4, VERSIONS, 0, 4),
                "it has another protocol, version or byte order");
        Header.check(request[7] == 0, "it asks for several connections");
        int theirs = view(request).getInt(8);
        Header.check(
                theirs == bufferSize,
                "its " + RxmParameters.BUFFER_SIZE.variable() + " is " + theirs + ", not " + bufferSize);
        return of(view(request).getLong(16));
    }

    static Greeting ofAccept(byte[] accept) {
        Header.check(accept.length >= ACCEPT_SIZE, "it accepted in another protocol");
        return of(view(accept).getLong(0));
    }

    /** Where the sender of a valid request listens. */
    static Address sender(Address calledFrom, byte[] request) {
        if (isSocket(calledFrom)) {
            int port = Short.toUnsignedInt(view(request).getShort(4));
            Header.check(port != 0, "it names no port");
            return SocketAddresses.format(
                    new InetSocketAddress(SocketAddresses.parse(calledFrom).getAddress(), port));
        }
        Header.check(request.length > REQUEST_SIZE, "it names no address");
        return new Address(new String(request, REQUEST_SIZE, request.length - REQUEST_SIZE, StandardCharsets.UTF_8));
    }

    /** When both sides connect at once, the request from the higher address wins. */
    static boolean outranks(Address one, Address other) {
        return isSocket(one)
                ? SocketAddresses.ORDER.compare(SocketAddresses.parse(one), SocketAddresses.parse(other)) > 0
                : one.text().compareTo(other.text()) > 0;
    }

    private static boolean isSocket(Address address) {
        return address.text().startsWith("fi_sockaddr");
    }

    private static Greeting of(long id) {
        return new Greeting((int) (id >> Integer.SIZE), (int) id);
    }

    private long id() {
        return (long) life << Integer.SIZE | Integer.toUnsignedLong(index);
    }

    private static ByteBuffer view(byte[] data) {
        return ByteBuffer.wrap(data).order(ByteOrder.nativeOrder());
    }
}
