package dev.weft.registry;

import dev.weft.api.FabricException;
import dev.weft.api.HookTarget;
import dev.weft.api.ParameterInfo;
import dev.weft.api.ProviderKind;
import dev.weft.registry.catalog.Catalog;
import dev.weft.registry.catalog.HookRules;
import dev.weft.registry.catalog.Pins;
import dev.weft.registry.catalog.PreferredOrder;
import dev.weft.registry.catalog.ProviderFilter;
import dev.weft.registry.catalog.ProviderPath;
import dev.weft.registry.catalog.Registration;
import dev.weft.spi.Log;
import dev.weft.spi.NameFilter;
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
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The registry's parameters as they are at this moment. A bad value of one that picks providers is an error for whoever
 * needs it. Any other is reported once, and its default is used.
 */
final class Configuration {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private volatile Settings settings = Settings.of(Map.of());

    /** The value of {@code FI_HOOK} that {@link #hookRules} began as. */
    private @Nullable HookRules givenHooks;

    private HookRules hookRules = new HookRules(List.of());

    void update(Map<String, ?> fromConfigAdmin) {
        settings = Settings.of(fromConfigAdmin);
        Log.follow(new Log.Policy(
                lenient(CoreParameters.LOG_LEVEL).orElse(null),
                lenient(CoreParameters.LOG_PROVIDERS),
                lenient(CoreParameters.LOG_SUBSYSTEMS)));
        changeHooks(UnaryOperator.identity());
    }

    Settings settings() {
        return settings;
    }

    Catalog catalog(Collection<Registration> installed) {
        return new Catalog(installed, path(), pins());
    }

    ProviderFilter filter() {
        NameFilter given = settings.get(CoreParameters.PROVIDER);
        List<String> names = given.names().stream().map(PreferredOrder::current).toList();
        return new ProviderFilter(new NameFilter(names, given.negated()), settings.cite(CoreParameters.PROVIDER));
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

    synchronized HookRules changeHooks(UnaryOperator<HookRules> change) {
        HookRules given = settings.get(CoreParameters.HOOKS);
        hookRules = change.apply(given.equals(givenHooks) ? hookRules : given);
        givenHooks = given;
        return hookRules;
    }

    HookRules hookRules() {
        return changeHooks(UnaryOperator.identity());
    }

    /** Those of the names that are installed hooks. One that {@code FI_PROVIDER} excludes is put on all the same, as in C. */
    List<Registration> hooks(List<String> names, Supplier<Catalog> installed) {
        List<Registration> hooks = new ArrayList<>();
        for (String name : names) {
            Catalog catalog = installed.get();
            Optional<Registration> found = catalog.hookNamed(name);
            if (found.isEmpty()) {
                warnOnce(settings.cite(CoreParameters.HOOKS) + " names '" + name + "': " + catalog.absenceOfHook(name));
            } else if (found.get().kind() == ProviderKind.HOOK) {
                hooks.add(found.get());
            } else {
                warnOnce(settings.cite(CoreParameters.HOOKS) + " names '" + name + "', which is no hook");
            }
        }
        return hooks;
    }

    /** A bad value or a misspelt name would otherwise go unnoticed for as long as another provider answers. */
    void reportMistakes(Catalog catalog, List<ParameterInfo> parameters) {
        parameters.stream()
                .filter(each -> CoreParameters.ALL.stream()
                        .noneMatch(core -> core.name().equals(each.name())))
                .flatMap(each -> Stream.ofNullable(each.problem()))
                .forEach(this::warnOnce);
        hooks(hookRules().names(), () -> catalog);
        reportUnknown(
                CoreParameters.HOOKS,
                hookRules().rules().stream()
                        .flatMap(rule -> rule.target() instanceof HookTarget.OfProvider(String name)
                                ? Stream.of(name)
                                : Stream.empty())
                        .toList(),
                catalog);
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
