package dev.weft.tcp;

import dev.weft.api.Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** libfabric's text for socket addresses: {@code fi_sockaddr_in://127.0.0.1:7} and {@code fi_sockaddr_in6://[::1]:7}. */
final class TcpAddresses {
    /** The scheme may be left out, and the host may be a name. */
    private static final Pattern TEXT = Pattern.compile(
            "(?:fi_sockaddr(?:_in6?)?://)?(\\[[^\\]]+]|[^:/\\[\\]\\s]+):(\\d{1,5})", Pattern.CASE_INSENSITIVE);

    /** The order that settles a simultaneous connect: by IP address, then by port. */
    static final Comparator<InetSocketAddress> ORDER = Comparator.comparing(
                    (InetSocketAddress socket) -> socket.getAddress().getAddress(), Arrays::compareUnsigned)
            .thenComparingInt(InetSocketAddress::getPort);

    private TcpAddresses() {}

    static InetSocketAddress parse(Address address) {
        Matcher text = TEXT.matcher(address.text());
        if (!text.matches() || Integer.parseInt(text.group(2)) > 0xFFFF) {
            throw new IllegalArgumentException("'" + address + "' is no tcp address, such as"
                    + " fi_sockaddr_in://127.0.0.1:4711 or fi_sockaddr_in6://[::1]:4711");
        }
        try {
            return new InetSocketAddress(InetAddress.getByName(text.group(1)), Integer.parseInt(text.group(2)));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("the host of '" + address + "' is unknown", e);
        }
    }

    static Address format(InetSocketAddress socket) {
        String host = socket.getAddress().getHostAddress().replaceFirst("%.*", "");
        return new Address(
                socket.getAddress() instanceof Inet6Address
                        ? "fi_sockaddr_in6://[" + host + "]:" + socket.getPort()
                        : "fi_sockaddr_in://" + host + ":" + socket.getPort());
    }

    static ProtocolFamily familyOf(InetSocketAddress socket) {
        return socket.getAddress() instanceof Inet6Address ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET;
    }
}
