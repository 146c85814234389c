package dev.weft.registry;

import dev.weft.api.FabricException;
import dev.weft.api.ParameterInfo;
import dev.weft.registry.catalog.Catalog;
import dev.weft.registry.catalog.Pins;
import dev.weft.registry.catalog.PreferredOrder;
import dev.weft.registry.catalog.ProviderFilter;
import dev.weft.registry.catalog.ProviderPath;
import dev.weft.registry.catalog.Registration;
import dev.weft.spi.Hook;
import dev.weft.spi.Log;
import dev.weft.spi.Parameter;
import dev.weft.spi.Settings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The registry's parameters as they are at this moment. A bad value of one that picks providers is an error for whoever
 * needs it. Any other is reported once, and its default is used.
 */
final class Configuration {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private volatile Settings settings = Settings.of(Map.of());

    void update(Map<String, ?> fromConfigAdmin) {
        settings = Settings.of(fromConfigAdmin);
        Log.follow(new Log.Policy(
                lenient(CoreParameters.LOG_LEVEL).orElse(null),
                lenient(CoreParameters.LOG_PROVIDERS),
                lenient(CoreParameters.LOG_SUBSYSTEMS)));
    }

    Settings settings() {
        return settings;
    }

    Catalog catalog(Collection<Registration> installed) {
        return new Catalog(installed, path(), pins());
    }

    ProviderFilter filter() {
        return new ProviderFilter(settings.get(CoreParameters.PROVIDER), settings.cite(CoreParameters.PROVIDER));
    }

    Pins pins() {
        return settings.get(CoreParameters.PINS);
    }

    ProviderPath path() {
        return lenient(CoreParameters.PATH);
    }

    Duration patience() {
        return lenient(CoreParameters.PATIENCE);
    }

    Duration drainTime() {
        return lenient(CoreParameters.DRAIN);
    }

    /** The hooks that are named and installed. Those that {@code FI_PROVIDER} excludes are put on all the same, as in C. */
    List<Hook> hooks(Supplier<Catalog> installed) {
        List<Hook> hooks = new ArrayList<>();
        for (String name : settings.get(CoreParameters.HOOKS)) {
            Catalog catalog = installed.get();
            Optional<Registration> found = catalog.hookNamed(name);
            if (found.isEmpty()) {
                warnOnce(settings.cite(CoreParameters.HOOKS) + " names '" + name + "': " + catalog.absenceOf(name));
            } else if (found.get().plugin() instanceof Hook hook) {
                hooks.add(hook);
            } else {
                warnOnce(settings.cite(CoreParameters.HOOKS) + " names '" + name + "', which is no hook");
            }
        }
        return List.copyOf(hooks);
    }

    /** A bad value or a misspelt name would otherwise go unnoticed for as long as another provider answers. */
    void reportMistakes(Catalog catalog, List<ParameterInfo> parameters) {
        parameters.stream()
                .filter(each -> CoreParameters.ALL.stream()
                        .noneMatch(core -> core.name().equals(each.name())))
                .flatMap(each -> Stream.ofNullable(each.problem()))
                .forEach(this::warnOnce);
        hooks(() -> catalog);
        reportUnknown(
                CoreParameters.LOG_PROVIDERS,
                lenient(CoreParameters.LOG_PROVIDERS).names().stream()
                        .filter(name -> !name.equals(Log.CORE))
                        .toList(),
                catalog);
        reportUnknown(CoreParameters.PROVIDER, filter().mentioned(), catalog);
        reportUnknown(CoreParameters.PINS, pins().versions().keySet(), catalog);
    }

    private void reportUnknown(Parameter<?> parameter, Collection<String> names, Catalog catalog) {
        names.stream()
                .filter(name -> !PreferredOrder.knows(name) && !catalog.names().contains(name))
                .forEach(name ->
                        warnOnce(settings.cite(parameter) + " names '" + name + "': " + catalog.absenceOf(name)));
    }

    private <T> T lenient(Parameter<T> parameter) {
        try {
            return settings.get(parameter);
        } catch (FabricException e) {
            warnOnce(e.getMessage() + "; using the default");
            return parameter.defaultValue();
        }
    }

    private void warnOnce(String message) {
        if (reported.add(message)) {
            LOG.log(Level.WARNING, message);
        }
    }
}
