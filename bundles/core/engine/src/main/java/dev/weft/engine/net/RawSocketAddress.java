package dev.weft.engine.net;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A socket address as Linux lays it out, which is also how C libfabric names an endpoint. */
public final class RawSocketAddress {
    /** The size of {@code sockaddr_in6}. */
    public static final int LONGEST = 28;

    private static final int IPV4_SIZE = 16;
    private static final short AF_INET = 2;
    private static final short AF_INET6 = 10;
    private static final int PORT = 2;
    private static final int IPV4_HOST = 4;
    private static final int IPV6_HOST = 8;

    private RawSocketAddress() {}

    public static byte[] encode(InetSocketAddress socket) {
        boolean four = socket.getAddress() instanceof Inet4Address;
        return ByteBuffer.allocate(four ? IPV4_SIZE : LONGEST)
                .putShort(PORT, (short) socket.getPort())
                .put(four ? IPV4_HOST : IPV6_HOST, socket.getAddress().getAddress())
                .order(ByteOrder.nativeOrder())
                .putShort(0, four ? AF_INET : AF_INET6)
                .array();
    }

    /** Reads one that the system has written. */
    public static InetSocketAddress decode(byte[] raw) {
        boolean four = ByteBuffer.wrap(raw).order(ByteOrder.nativeOrder()).getShort() == AF_INET;
        byte[] host = new byte[four ? 4 : 16];
        int port = ByteBuffer.wrap(raw).get(four ? IPV4_HOST : IPV6_HOST, host).getChar(PORT);
        try {
            return new InetSocketAddress(InetAddress.getByAddress(host), port);
        } catch (UnknownHostException e) {
            throw new AssertionError(e);
        }
    }
}
