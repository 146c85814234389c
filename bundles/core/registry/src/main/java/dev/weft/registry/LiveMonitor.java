package dev.weft.registry;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Endpoint;
import dev.weft.api.EndpointInfo;
import dev.weft.api.HookTarget;
import dev.weft.api.Monitor;
import dev.weft.api.ProviderKind;
import dev.weft.api.Report;
import dev.weft.engine.domain.DriverSlot;
import dev.weft.registry.catalog.Catalog;
import dev.weft.registry.catalog.HookRules;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.lifecycle.Fabrics;
import dev.weft.spi.Hook;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@link Monitor} service. */
final class LiveMonitor implements Monitor {
    private static final Pattern NAME = Pattern.compile("[\\w.-]{1,64}");

    private final Configuration configuration;
    private final Inventory inventory;
    private final Fabrics fabrics;

    LiveMonitor(Configuration configuration, Inventory inventory, Fabrics fabrics) {
        this.configuration = configuration;
        this.inventory = inventory;
        this.fabrics = fabrics;
    }

    @Override
    public List<EndpointInfo> endpoints() {
        return fabrics.endpoints().stream()
                .map(DriverSlot::describe)
                .sorted(Comparator.comparingLong(EndpointInfo::number))
                .toList();
    }

    @Override
    public long numberOf(Endpoint endpoint) {
        if (!(endpoint instanceof DriverSlot own)) {
            throw new IllegalArgumentException("the endpoint is not of this registry");
        }
        return own.number();
    }

    @Override
    public void addHook(String name, HookTarget target) {
        String hook = HookRules.shortName(name);
        if (!NAME.matcher(hook).matches()) {
            throw new IllegalArgumentException("'" + name + "' is not the name of one hook");
        } else if (inventory
                .catalog()
                .hookNamed(hook)
                .filter(found -> found.kind() != ProviderKind.HOOK)
                .isPresent()) {
            throw new IllegalArgumentException(hook + " is no hook");
        }
        change(target, rules -> rules.with(hook, target, true));
    }

    @Override
    public void removeHook(String name, HookTarget target) {
        change(target, rules -> {
            if (!rules.names().contains(HookRules.shortName(name))) {
                throw new IllegalArgumentException(
                        "the hook " + name + " has not been asked for; those that have are " + rules.names());
            }
            return rules.with(name, target, false);
        });
    }

    @Override
    public List<String> hooks() {
        return configuration.hookRules().rules().stream().map(Object::toString).toList();
    }

    @Override
    public List<Report> reports() {
        return installedHooks()
                .map(LiveMonitor::reportOf)
                .filter(report -> !report.isEmpty())
                .toList();
    }

    @Override
    public void reset() {
        installedHooks().forEach(each -> hookOf(each).reset());
    }

    @Override
    public void save(String hook, Path file) throws IOException {
        String name = HookRules.shortName(hook);
        Catalog catalog = inventory.catalog();
        hookOf(catalog.hookNamed(name)
                        .filter(found -> found.kind() == ProviderKind.HOOK)
                        .orElseThrow(() -> new IllegalArgumentException(name + ": " + catalog.absenceOfHook(name))))
                .save(file);
    }

    private void change(HookTarget target, UnaryOperator<HookRules> change) {
        if (target instanceof HookTarget.OneEndpoint(long number)
                && fabrics.endpoints().stream().noneMatch(each -> each.number() == number)) {
            throw new IllegalArgumentException("no open endpoint has the number " + number);
        }
        configuration.changeHooks(change);
        fabrics.rehook();
    }

    private Stream<Registration> installedHooks() {
        return inventory.catalog().chosen().stream().filter(each -> each.kind() == ProviderKind.HOOK);
    }

    private static Hook hookOf(Registration registration) {
        return (Hook) requireNonNull(registration.plugin());
    }

    private static Report reportOf(Registration hook) {
        try {
            return hookOf(hook).report();
        } catch (RuntimeException | LinkageError e) {
            return new Report(hook.name(), List.of(), List.of("It could not report: " + e));
        }
    }
}
