package dev.weft.registry;

import dev.weft.registry.catalog.HookRules;
import dev.weft.registry.catalog.Pins;
import dev.weft.registry.catalog.ProviderPath;
import dev.weft.spi.Log;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import java.io.File;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The parameters that the registry reads. */
final class CoreParameters {

    private static final Map<String, Level> LEVELS = Map.of(
            "warn",
            Level.WARNING,
            "warning",
            Level.WARNING,
            "trace",
            Level.INFO,
            "info",
            Level.DEBUG,
            "debug",
            Level.TRACE);

    static final Parameter<NameFilter> PROVIDER = new Parameter<>(
            "provider",
            ParameterType.NAMES,
            "",
            "The only providers to use, such as shm,tcp or tcp;ofi_rxm. After ^, those not to use.");

    static final Parameter<ProviderPath> PATH = new Parameter<>(
            "providerPath",
            new ParameterType<>(
                    "folders separated by '" + File.pathSeparator + "', perhaps after @", ProviderPath::parse),
            "",
            "Folders whose jars are installed for as long as they are there. After @, the first provider found under a name is used, not the highest version.");

    static final Parameter<Pins> PINS = new Parameter<>(
            "providerPin",
            new ParameterType<>("pairs such as shm=1.2.0, separated by commas and one for each name", Pins::parse),
            "",
            "The only version of a provider to use.");

    static final Parameter<HookRules> HOOKS = new Parameter<>(
            "hook",
            new ParameterType<>("names separated by semicolons", HookRules::parse),
            "",
            "The hooks to put on endpoints, the innermost first. NAME@PROVIDER or NAME@NUMBER limits one to a provider or an endpoint, and ^ takes it off there.");

    static final Parameter<String> COLLECTIVES = new Parameter<>(
            "offloadCollProvider",
            new ParameterType<>("the name of a provider", name -> name.toLowerCase(Locale.ROOT)),
            "off_coll",
            "The offload provider of collective operations.");
    static final Parameter<Duration> PATIENCE = new Parameter<>(
            "discoveryTimeoutMillis",
            millis(1),
            "5000",
            "How long a provider may take to start or to answer before it is skipped.");

    static final Parameter<Duration> DRAIN = new Parameter<>(
            "drainMillis",
            millis(0),
            "2000",
            "How long the endpoints of an uninstalled provider may take to finish what is outstanding.");

    static final Parameter<Optional<Level>> LOG_LEVEL = new Parameter<>(
            "logLevel",
            new ParameterType<>("warn, trace, info or debug", CoreParameters::level),
            "",
            "How much to log, from warn, the least, to debug. Without it the logging library's own settings decide.");

    static final Parameter<NameFilter> LOG_PROVIDERS =
            new Parameter<>("logProv", ParameterType.NAMES, "", "The only providers that log; Weft itself is core.");

    static final Parameter<NameFilter> LOG_SUBSYSTEMS = new Parameter<>(
            "logSubsys",
            new ParameterType<>(
                    "a list of " + List.of(Log.Subsystem.values()) + ", perhaps after ^", CoreParameters::subsystems),
            "",
            "The only subsystems that log.");

    static final List<Parameter<?>> ALL = List.of(
            PROVIDER, PATH, PINS, HOOKS, COLLECTIVES, PATIENCE, DRAIN, LOG_LEVEL, LOG_PROVIDERS, LOG_SUBSYSTEMS);

    private CoreParameters() {}

    private static ParameterType<Duration> millis(long least) {
        ParameterType<Long> number = ParameterType.wholeNumber(least, Integer.MAX_VALUE);
        return new ParameterType<>(number.allowed(), number.parser().andThen(Duration::ofMillis));
    }

    private static Optional<Level> level(String text) {
        Level level = LEVELS.get(text.toLowerCase(Locale.ROOT));
        if (level == null && !text.isEmpty()) {
            throw new IllegalArgumentException();
        }
        return Optional.ofNullable(level);
    }

    private static NameFilter subsystems(String text) {
        NameFilter filter = NameFilter.parse(text);
        filter.names().forEach(name -> Log.Subsystem.valueOf(name.toUpperCase(Locale.ROOT)));
        return filter;
    }
}
