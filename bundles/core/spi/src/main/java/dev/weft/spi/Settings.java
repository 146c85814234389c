package dev.weft.spi;

import static java.util.stream.Collectors.joining;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.ParameterInfo;
import dev.weft.api.ParameterInfo.Source;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where parameters get their values: Config Admin, then system properties, then the environment, then their defaults.
 * An empty value stands for the default. Any thread may use it.
 */
public final class Settings {
    private static final Pattern SPELLING = Pattern.compile("^weft\\.|^fi_|[^a-z0-9]");

    private final Map<String, String> configured = new HashMap<>();
    private final Function<String, @Nullable String> properties;
    private final Map<String, String> environment;

    /** A key of the configuration is any of a parameter's three names, in any letter case. */
    public Settings(
            Map<String, ?> configuration,
            Function<String, @Nullable String> properties,
            Map<String, String> environment) {
        configuration.forEach((key, value) -> configured.put(essence(key), text(value)));
        this.properties = properties;
        this.environment = environment;
    }

    /** With the system properties and the environment of this process. */
    public static Settings of(Map<String, ?> configuration) {
        return new Settings(configuration, System::getProperty, System.getenv());
    }

    /** Whether two keys stand for one parameter, as {@code tcp.iface} and {@code FI_TCP_IFACE} do. */
    public static boolean isSameKey(String one, String other) {
        return essence(one).equals(essence(other));
    }

    /** The value. If that is not allowed, a {@link FabricException} says what is, and where the value came from. */
    public <T> T get(Parameter<T> parameter) {
        Given given = find(parameter);
        try {
            return given.source() == Source.DEFAULT
                    ? parameter.defaultValue()
                    : parameter.type().parser().apply(given.value());
        } catch (IllegalArgumentException _) {
            String reason =
                    cite(parameter) + " must be " + parameter.type().allowed() + ", not '" + given.value() + "'";
            throw new FabricException(ErrorCode.INVALID, reason);
        }
    }

    /** The parameter under the name that it was set by, for a message. */
    public String cite(Parameter<?> parameter) {
        return find(parameter).key();
    }

    public ParameterInfo describe(Parameter<?> parameter) {
        Given given = find(parameter);
        return new ParameterInfo(
                parameter.name(),
                parameter.property(),
                parameter.variable(),
                parameter.type().allowed(),
                parameter.help(),
                parameter.defaultText(),
                given.value(),
                given.source(),
                problem(parameter));
    }

    private @Nullable String problem(Parameter<?> parameter) {
        try {
            get(parameter);
            return null;
        } catch (FabricException e) {
            return e.getMessage();
        }
    }

    private Given find(Parameter<?> parameter) {
        String variable = parameter.variable();
        String value;
        if (!configured.isEmpty() && (value = configured.get(essence(parameter.name()))) != null) {
            return Given.of(parameter, Source.CONFIG_ADMIN, parameter.name() + " in Config Admin", value);
        }
        for (String property : List.of(parameter.property(), variable)) {
            if ((value = properties.apply(property)) != null) {
                return Given.of(parameter, Source.SYSTEM_PROPERTY, "-D" + property, value);
            }
        }
        value = environment.get(variable);
        return value == null
                ? new Given(Source.DEFAULT, variable, parameter.defaultText())
                : Given.of(parameter, Source.ENVIRONMENT, variable, value);
    }

    private static String essence(String key) {
        return SPELLING.matcher(key.strip().toLowerCase(Locale.ROOT)).replaceAll("");
    }

    private static String text(Object value) {
        return switch (value) {
            case Object[] parts -> text(List.of(parts));
            case Collection<?> parts -> parts.stream().map(String::valueOf).collect(joining(","));
            default -> value.toString();
        };
    }

    private record Given(Source source, String key, String value) {
        static Given of(Parameter<?> parameter, Source source, String key, String raw) {
            String value = ParameterType.tidy(raw);
            return new Given(source, key, value.isEmpty() ? parameter.defaultText() : value);
        }
    }
}
