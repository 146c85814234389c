package dev.weft.cli.pingpong;

import dev.weft.api.Address;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Endpoint names as C passes them: a Linux {@code sockaddr}, or text that ends in a zero byte. */
final class Names {
    /** A name with the number of its {@code addr_format}. */
    record Name(int format, ByteBuffer bytes) {}

    private static final int FI_SOCKADDR_IN = 2;
    private static final int FI_SOCKADDR_IN6 = 3;
    private static final int FI_ADDR_STR = 9;
    private static final short AF_INET = 2;
    private static final short AF_INET6 = 10;
    private static final int IPV4_LENGTH = 16;
    private static final int IPV6_LENGTH = 28;
    private static final int PORT_AT = 2;
    private static final int IPV4_AT = 4;
    private static final int IPV6_AT = 8;
    private static final Pattern SOCKET = Pattern.compile("fi_sockaddr_in6?://(.+):(\\d+)");

    private Names() {}

    static Name encode(Address address) {
        return socketOf(address)
                .map(Names::encode)
                .orElseGet(() -> new Name(FI_ADDR_STR, StandardCharsets.UTF_8.encode(address.text() + '\0')));
    }

    private static Name encode(InetSocketAddress socket) {
        boolean ipv6 = socket.getAddress() instanceof Inet6Address;
        ByteBuffer bytes = ByteBuffer.allocate(ipv6 ? IPV6_LENGTH : IPV4_LENGTH)
                .putShort(PORT_AT, (short) socket.getPort())
                .put(ipv6 ? IPV6_AT : IPV4_AT, socket.getAddress().getAddress())
                .order(ByteOrder.nativeOrder())
                .putShort(0, ipv6 ? AF_INET6 : AF_INET);
        return new Name(ipv6 ? FI_SOCKADDR_IN6 : FI_SOCKADDR_IN, bytes);
    }

    /** Several formats stand for socket addresses, so the family decides. */
    static Address decode(Name name) throws IOException {
        ByteBuffer bytes = name.bytes().duplicate();
        if (name.format() == FI_ADDR_STR) {
            return new Address(StandardCharsets.UTF_8.decode(bytes).toString().replaceFirst("(?s)\\x00.*", ""));
        }
        int family = bytes.limit() < IPV4_LENGTH
                ? 0
                : bytes.order(ByteOrder.nativeOrder()).getShort(0);
        boolean ipv6 = family == AF_INET6 && bytes.limit() >= IPV6_LENGTH;
        if (!ipv6 && family != AF_INET) {
            throw new IOException("the other side's name, of " + bytes.limit() + " bytes in format " + name.format()
                    + ", is neither text nor an IP address");
        }
        byte[] host = new byte[ipv6 ? 16 : 4];
        int port = bytes.get(ipv6 ? IPV6_AT : IPV4_AT, host)
                .order(ByteOrder.BIG_ENDIAN)
                .getChar(PORT_AT);
        InetSocketAddress socket = new InetSocketAddress(InetAddress.getByAddress(host), port);
        return new Address((ipv6 ? "fi_sockaddr_in6://" : "fi_sockaddr_in://") + spell(socket));
    }

    static Optional<InetSocketAddress> socketOf(Address address) {
        return Optional.of(SOCKET.matcher(address.text()))
                .filter(Matcher::matches)
                .map(parts ->
                        new InetSocketAddress(InetAddress.ofLiteral(parts.group(1)), Integer.parseInt(parts.group(2))));
    }

    static String spell(InetSocketAddress socket) {
        String host = socket.getAddress().getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + socket.getPort();
    }
}
