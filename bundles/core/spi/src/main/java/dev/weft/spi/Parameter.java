package dev.weft.spi;

import java.util.Locale;
import java.util.regex.Pattern;

/** A setting. Declare it once, list it in {@link Plugin#parameters}, and read it with {@link Settings#get}. */
public final class Parameter<T> {
    private static final Pattern WORD_BREAK = Pattern.compile("[.-]|(?<=[a-z])(?=[A-Z])");

    private final String name;
    private final String property;
    private final String variable;
    private final ParameterType<T> type;
    private final String defaultText;
    private final T defaultValue;
    private final String help;

    /**
     * Declares a parameter.
     *
     * @param name such as {@code tcp.portLowRange}, which makes the system property {@code weft.tcp.portLowRange} and
     *     the environment variable {@code FI_TCP_PORT_LOW_RANGE}
     * @param defaultText the default, as a user would write it
     */
    public Parameter(String name, ParameterType<T> type, String defaultText, String help) {
        this.name = name;
        this.type = type;
        this.defaultText = defaultText;
        this.help = help;
        property = "weft." + name;
        variable = "FI_" + WORD_BREAK.matcher(name).replaceAll("_").toUpperCase(Locale.ROOT);
        defaultValue = type.parser().apply(defaultText);
    }

    public String name() {
        return name;
    }

    public String variable() {
        return variable;
    }

    public T defaultValue() {
        return defaultValue;
    }

    String property() {
        return property;
    }

    ParameterType<T> type() {
        return type;
    }

    String defaultText() {
        return defaultText;
    }

    String help() {
        return help;
    }
}
