package dev.weft.cli.perf;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code PORT}, {@code HOST:PORT} and {@code [IPV6]:PORT}. A missing host is loopback. */
final class HostAndPort implements ITypeConverter<InetSocketAddress> {
    private static final Pattern TEXT = Pattern.compile("(?:(\\[.+]|[^:]+)?:)?(\\d{1,5})");

    @Override
    public InetSocketAddress convert(String text) {
        Matcher parts = TEXT.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
            throw new TypeConversionException(
                    "'" + text + "' is not PORT, HOST:PORT or [IPV6]:PORT, with a port up to 65535");
        }
        try {
            return new InetSocketAddress(InetAddress.getByName(parts.group(1)), Integer.parseInt(parts.group(2)));
        } catch (UnknownHostException _) {
            throw new TypeConversionException("the host '" + parts.group(1) + "' is unknown");
        }
    }

    static String format(InetSocketAddress address) {
        String host = address.getAddress().getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
