package dev.weft.engine.net;

import dev.weft.api.Address;
import dev.weft.api.Place;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** libfabric's text for socket addresses: {@code fi_sockaddr_in://127.0.0.1:7} and {@code fi_sockaddr_in6://[::1]:7}. */
public final class SocketAddresses {
    /** The order by which C settles a simultaneous connect: by IP address, then by port. */
    public static final Comparator<InetSocketAddress> ORDER = Comparator.comparing(
                    (InetSocketAddress socket) -> socket.getAddress().getAddress(), Arrays::compareUnsigned)
            .thenComparingInt(InetSocketAddress::getPort);
    /** The scheme may be left out, and the host may be a name. */
    private static final Pattern TEXT = Pattern.compile(
            "(?:fi_sockaddr(?:_in6?)?://)?(\\[[^\\]]+]|[^:/\\[\\]\\s]+):(\\d{1,5})", Pattern.CASE_INSENSITIVE);

    private static final Pattern ZERO_GROUPS = Pattern.compile("(?:^|:)0(?::0)++(?::|$)");
    private static final Path SERVICES = Path.of("/etc/services");
    private static final int LAST_PORT = 0xFFFF;

    private SocketAddresses() {}

    /** Throws {@link IllegalArgumentException} if it is no such address, or its host is unknown. */
    public static InetSocketAddress parse(Address address) {
        Matcher text = TEXT.matcher(address.text());
        if (!text.matches() || Integer.parseInt(text.group(2)) > LAST_PORT) {
            throw new IllegalArgumentException("'" + address + "' is no socket address, such as"
                    + " fi_sockaddr_in://127.0.0.1:4711 or fi_sockaddr_in6://[::1]:4711");
        }
        try {
            return new InetSocketAddress(InetAddress.getByName(text.group(1)), Integer.parseInt(text.group(2)));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("the host of '" + address + "' is unknown", e);
        }
    }

    public static Address format(InetSocketAddress socket) {
        String host = format(socket.getAddress());
        return new Address(
                socket.getAddress() instanceof Inet6Address
                        ? "fi_sockaddr_in6://[" + host + "]:" + socket.getPort()
                        : "fi_sockaddr_in://" + host + ":" + socket.getPort());
    }

    public static ProtocolFamily familyOf(InetSocketAddress socket) {
        return socket.getAddress() instanceof Inet6Address ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET;
    }

    /** Without a scope, and with the longest run of zeros left out, as RFC 5952 asks. */
    static String format(InetAddress host) {
        String text = host.getHostAddress();
        if (host instanceof Inet4Address) {
            return text;
        }
        String full = text.contains("%") ? text.substring(0, text.indexOf('%')) : text;
        return ZERO_GROUPS
                .matcher(full)
                .results()
                .max(Comparator.comparingInt(run -> run.group().replace(":", "").length()))
                .map(run -> full.substring(0, run.start()) + "::" + full.substring(run.end()))
                .orElse(full);
    }

    /** What the node stands for; without one, loopback. */
    static List<InetAddress> hostsOf(Place place) throws UnknownHostException {
        if (place.address().isPresent()) {
            return List.of(parse(place.address().get()).getAddress());
        }
        try {
            return List.of(InetAddress.getAllByName(place.node()));
        } catch (UnknownHostException _) {
            throw new UnknownHostException("the host '" + place.node() + "' is unknown"
                    + (TEXT.matcher(String.valueOf(place.node())).matches() ? "; give its port as the service" : ""));
        }
    }

    /** What the service stands for; without one, 0. */
    static int portOf(Place place) throws IOException {
        String service = place.service();
        if (service == null) {
            return place.address().map(address -> parse(address).getPort()).orElse(0);
        }
        if (service.matches("\\d{1,5}") && Integer.parseInt(service) <= LAST_PORT) {
            return Integer.parseInt(service);
        }
        try (Stream<String> lines =
                Files.exists(SERVICES) ? Files.lines(SERVICES, StandardCharsets.ISO_8859_1) : Stream.empty()) {
            return lines.map(
                            line -> List.of(line.replaceFirst("#.*", "").strip().split("\\s+", -1)))
                    .filter(words -> words.size() > 1 && words.stream().anyMatch(service::equalsIgnoreCase))
                    .map(words -> Integer.parseInt(words.get(1).replaceFirst("/.*", "")))
                    .findFirst()
                    .orElseThrow(() -> new IOException(
                            "'" + service + "' is no port from 0 to 65535, and no service in " + SERVICES));
        }
    }
}
