package dev.weft.link;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.Address;
import dev.weft.engine.net.SocketAddresses;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The paths at which an endpoint can be called: {@code fi_link://shm=9f3c0a1b2c3d4e5f,tcp=10.0.0.5:4711}. An entry without a
 * name, as in {@code fi_link://10.0.0.5:4711}, stands for every provider that has sockets.
 */
record LinkAddress(List<Entry> entries) {
    static final String SCHEME = "fi_link://";
    static final int LONGEST = 8 << 10;

    private static final int MOST_ENTRIES = 64;
    private static final String SOCKET = "(?:\\[[\\w:.%-]+]|[\\w.-]+):\\d{1,5}";
    private static final Pattern ENTRY =
            Pattern.compile("(?:([\\w.+-]+)=(?:(\\w+)|([\\w.*+-]+%3A[\\w.*+%-]*))|(?:([\\w.+-]+)=)?(" + SOCKET + "))");
    private static final Pattern SOCKET_ADDRESS = Pattern.compile("fi_sockaddr_in6?://(" + SOCKET + ")");

    /** @param stack the provider with its layers, or empty */
    record Entry(String stack, Address address) {
        boolean isSocket() {
            return SOCKET_ADDRESS.matcher(address.text()).matches();
        }

        /** What the address need not say is left out, and an unusual one is escaped. */
        @Override
        public String toString() {
            Matcher socket = SOCKET_ADDRESS.matcher(address.text());
            Matcher word =
                    Pattern.compile(Pattern.quote(schemeOf(stack)) + "(\\w+)").matcher(address.text());
            String place = socket.matches()
                    ? socket.group(1)
                    : word.matches() ? word.group(1) : URLEncoder.encode(address.text(), StandardCharsets.UTF_8);
            return stack.isEmpty() ? place : stack.replace(';', '+') + "=" + place;
        }

        private static String schemeOf(String stack) {
            return "fi_" + stack + "://";
        }
    }

    /** Throws {@link IllegalArgumentException} if it is no such address. It looks up no names. */
    static LinkAddress parse(Address address) {
        String text = address.toString();
        if (text.length() > LONGEST) {
            throw new IllegalArgumentException(
                    "a link address has at most " + LONGEST + " characters, not " + text.length());
        } else if (!text.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw malformed(address);
        }
        List<Entry> entries = Stream.of(text.substring(SCHEME.length()).split(",", MOST_ENTRIES))
                .map(entry -> entryOf(entry.strip(), address))
                .toList();
        return new LinkAddress(entries);
    }

    /** The same for what a peer has sent. */
    static LinkAddress fromPeer(String text) {
        try {
            return parse(new Address(text));
        } catch (IllegalArgumentException _) {
            throw Wire.violation("it gives an address that is malformed");
        }
    }

    /** With each host as its IP address. */
    LinkAddress resolved() {
        return new LinkAddress(entries.stream()
                .map(entry -> entry.isSocket()
                        ? new Entry(entry.stack, SocketAddresses.format(SocketAddresses.parse(entry.address)))
                        : entry)
                .toList());
    }

    Address address() {
        return new Address(entries.stream().map(Entry::toString).collect(Collectors.joining(",", SCHEME, "")));
    }

    private static Entry entryOf(String text, Address whole) {
        Matcher parts = ENTRY.matcher(text);
        if (!parts.matches()) {
            throw malformed(whole);
        }
        String name = requireNonNullElse(parts.group(1), requireNonNullElse(parts.group(4), ""));
        String stack = name.replace('+', ';').toLowerCase(Locale.ROOT);
        if (parts.group(5) != null) {
            return new Entry(
                    stack,
                    new Address((parts.group(5).startsWith("[") ? "fi_sockaddr_in6://" : "fi_sockaddr_in://")
                            + parts.group(5)));
        }
        return new Entry(
                stack,
                new Address(
                        parts.group(2) != null
                                ? Entry.schemeOf(stack) + parts.group(2)
                                : URLDecoder.decode(parts.group(3), StandardCharsets.UTF_8)));
    }

    private static IllegalArgumentException malformed(Address address) {
        return new IllegalArgumentException("'" + address + "' is no link address, such as " + SCHEME
                + "10.0.0.5:4711 or what Endpoint.address() gives");
    }
}
