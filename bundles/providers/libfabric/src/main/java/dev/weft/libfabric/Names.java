package dev.weft.libfabric;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.api.Address;
import dev.weft.engine.net.RawSocketAddress;
import dev.weft.engine.net.SocketAddresses;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Addresses as text: socket addresses and the library's strings as it prints them, and any other in hexadecimal. */
final class Names {
    static final int LONGEST = 200;

    private static final String BINARY = "fi_addr://";
    private static final Pattern HEXADECIMAL = Pattern.compile(BINARY + "(\\p{XDigit}{2}){1," + LONGEST + "}");

    /** The name of a file in /dev/shm is made of it. */
    private static final Pattern TEXT = Pattern.compile("fi_[a-z0-9]{1,16}://\\w[\\w.:-]{0,128}");

    private Names() {}

    static boolean isSocket(int format) {
        return format == Fi.SOCKADDR_IN || format == Fi.SOCKADDR_IN6;
    }

    static Address decode(int format, byte[] name) {
        if (isSocket(format)) {
            return SocketAddresses.format(RawSocketAddress.decode(name));
        } else if (format == Fi.ADDR_STR) {
            return new Address(new String(name, US_ASCII).split("\0", 2)[0]);
        }
        return new Address(BINARY + HexFormat.of().formatHex(name));
    }

    /** Of a canonical address. */
    static byte[] encode(Address address) {
        String text = address.text();
        if (text.startsWith(BINARY)) {
            return HexFormat.of().parseHex(text, BINARY.length(), text.length());
        }
        return text.startsWith("fi_sockaddr")
                ? RawSocketAddress.encode(SocketAddresses.parse(address))
                : text.getBytes(US_ASCII);
    }

    /** Whether an endpoint with one canonical address can have a peer with the other. */
    static boolean areOfOneKind(Address own, Address other) {
        String scheme = own.text().substring(0, own.text().indexOf(':') + 1);
        return other.text().startsWith(scheme)
                && (!own.text().startsWith(BINARY)
                        || own.text().length() == other.text().length());
    }

    /** Throws {@link IllegalArgumentException} unless it has the format of one of a provider's entries. */
    static Address canonical(Address address, List<Info> infos) {
        String text = address.text();
        if (HEXADECIMAL.matcher(text).matches()
                && infos.stream().anyMatch(info -> !isSocket(info.format()) && info.format() != Fi.ADDR_STR)) {
            return new Address(text.toLowerCase(Locale.ROOT));
        } else if (infos.stream().anyMatch(info -> isSocket(info.format()))) {
            InetSocketAddress peer = SocketAddresses.parse(address);
            if (peer.getPort() == 0 || peer.getAddress().isAnyLocalAddress()) {
                throw new IllegalArgumentException("'" + address + "' names no particular host and port");
            }
            return SocketAddresses.format(peer);
        } else if (TEXT.matcher(text).matches()
                && !text.startsWith(BINARY)
                && !text.startsWith("fi_sockaddr")
                && infos.stream().anyMatch(info -> info.format() == Fi.ADDR_STR)) {
            return address;
        }
        throw new IllegalArgumentException("'" + address + "' is no address of an endpoint of this provider");
    }
}
