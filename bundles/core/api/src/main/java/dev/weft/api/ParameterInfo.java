package dev.weft.api;

import org.jspecify.annotations.Nullable;

/**
 * A setting that a bundle has declared, and its value at this moment.
 *
 * @param name its key in Config Admin, such as {@code tcp.iface}
 * @param property its system property, such as {@code weft.tcp.iface}
 * @param variable its environment variable, such as {@code FI_TCP_IFACE}
 * @param type what values it allows
 * @param value as it was given, without the spaces and quotes around it
 * @param problem why the value is not allowed, or null if it is
 */
public record ParameterInfo(
        String name,
        String property,
        String variable,
        String type,
        String help,
        String defaultValue,
        String value,
        Source source,
        @Nullable String problem) {

    /** Where a value comes from. The first that has one wins. */
    public enum Source {
        CONFIG_ADMIN,
        SYSTEM_PROPERTY,
        ENVIRONMENT,
        DEFAULT
    }
}
