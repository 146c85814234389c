package dev.weft.spi;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A setting. Declare it once, list it in {@link Plugin#parameters}, and read it with {@link Settings#get}.
 *
 * @param name such as {@code tcp.portLowRange}, which makes the system property {@code weft.tcp.portLowRange} and the
 *     environment variable {@code FI_TCP_PORT_LOW_RANGE}
 */
public record Parameter<T>(String name, ParameterType<T> type, String defaultValue, String help) {
    private static final Pattern WORD_BREAK = Pattern.compile("[.-]|(?<=\\p{Lower})(?=\\p{Upper})");

    public String property() {
        return "weft." + name;
    }

    public String variable() {
        return "FI_" + WORD_BREAK.matcher(name).replaceAll("_").toUpperCase(Locale.ROOT);
    }
}
