package dev.weft.registry;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.Explanation;
import dev.weft.api.Explanation.Refusal;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.ParameterInfo;
import dev.weft.api.ProviderInfo;
import dev.weft.api.Scope;
import dev.weft.api.Spelling;
import dev.weft.engine.domain.DomainParameters;
import dev.weft.engine.domain.Supply;
import dev.weft.registry.catalog.Catalog;
import dev.weft.registry.catalog.Pins;
import dev.weft.registry.catalog.ProviderFilter;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.discovery.Discovery;
import dev.weft.registry.discovery.Watchdog;
import dev.weft.spi.CollectiveProvider;
import dev.weft.spi.Configurable;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Hook;
import dev.weft.spi.Layer;
import dev.weft.spi.Log;
import dev.weft.spi.Multipath;
import dev.weft.spi.Parameter;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The services that are registered at this moment, and the answers that follow from them and the parameters. */
final class Inventory implements Supply {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    private final Map<Long, Registration> registrations = new ConcurrentHashMap<>();
    private final Set<Configurable> configurables = new CopyOnWriteArraySet<>();
    private final Configuration configuration;
    private final Watchdog watchdog;
    private final Bridges bridges;
    private final AtomicBoolean checked = new AtomicBoolean();

    Inventory(Configuration configuration, Watchdog watchdog, Bridges bridges) {
        this.bridges = bridges;
        this.configuration = configuration;
        this.watchdog = watchdog;
    }

    void add(Registration registration) {
        registrations.put(registration.id(), registration);
    }

    void remove(Registration registration) {
        registrations.remove(registration.id());
    }

    Set<Configurable> configurables() {
        return configurables;
    }

    /** Has the next discovery that succeeds report mistakes in the parameters. One that fails gives its own reasons. */
    void changed() {
        checked.set(false);
    }

    List<Registration> registrations() {
        return List.copyOf(registrations.values());
    }

    boolean isRegistered(String name) {
        return registrations.values().stream().anyMatch(each -> each.name().equals(name) && each.refusal() == null);
    }

    List<ProviderInfo> installed() {
        Catalog catalog = catalog();
        ProviderFilter filter = configuration.filter();
        return catalog.all().stream()
                .map(each -> new ProviderInfo(
                        each.name(), each.version().toString(), each.kind(), catalog.hiddenBecause(each, filter)))
                .toList();
    }

    /** This works whatever their values are, since it is how a bad one is found. */
    List<ParameterInfo> parameters() {
        return declared().values().stream().map(settings()::describe).toList();
    }

    void checkParameter(String name, String value) {
        Map<String, Parameter<?>> declared = declared();
        Parameter<?> parameter = declared.values().stream()
                .filter(each -> Settings.isSameKey(each.name(), name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "no parameter is named " + name + Spelling.suggestion(name, declared.keySet())));
        ParameterInfo tried = Settings.of(Map.of(name, value)).describe(parameter);
        if (tried.problem() != null) {
            throw new IllegalArgumentException(
                    tried.name() + " must be " + tried.type() + ", not '" + tried.value() + "'");
        }
    }

    private Map<String, Parameter<?>> declared() {
        Stream<Parameter<?>> ofPlugins = new Catalog(registrations(), configuration.path(), new Pins(Map.of()))
                .all().stream().flatMap(each -> each.parameters().stream());
        Stream<Parameter<?>> ofOthers = configurables.stream().flatMap(each -> each.parameters().stream());
        Map<String, Parameter<?>> byName = new LinkedHashMap<>();
        Stream.of(CoreParameters.ALL.stream(), DomainParameters.ALL.stream(), ofPlugins, ofOthers)
                .flatMap(Function.identity())
                .forEach(parameter -> byName.putIfAbsent(parameter.name(), parameter));
        return byName;
    }

    Explanation explain(Hints hints) {
        ProviderFilter filter = configuration.filter();
        List<Refusal> unloaded =
                bridges.prepare(hints, this::catalog, hints.scope() == Scope.UNFILTERED ? ProviderFilter.NONE : filter);
        Catalog catalog = catalog();
        Explanation found = watchdog.run(
                List.of(hints.source(), hints.destination()),
                configuration.patience(),
                calls -> Discovery.explain(hints, catalog, filter, settings(), calls));
        if (!found.offers().isEmpty() && !checked.getAndSet(true)) {
            configuration.reportMistakes(catalog, parameters());
        }
        // Why a bridge could not be loaded says more than that it is not.
        List<Refusal> refusals = new ArrayList<>(found.refusals());
        refusals.removeIf(
                each -> unloaded.stream().anyMatch(bridge -> bridge.provider().equals(each.provider())));
        refusals.addAll(0, unloaded);
        refusals.forEach(refusal -> LOG.log(Level.DEBUG, "not offered: {0}", refusal));
        return new Explanation(found.offers(), refusals);
    }

    Registration collectiveProvider() {
        String name = settings().get(CoreParameters.COLLECTIVES);
        Catalog catalog = catalog();
        Registration provider = catalog.named(name)
                .or(() -> catalog.all().stream()
                        .filter(each -> each.name().equals(name))
                        .findFirst())
                .orElseThrow(() -> noCollectives(name, catalog.absenceOf(name)));
        String hidden = catalog.hiddenBecause(provider, configuration.filter());
        if (hidden != null || !(provider.plugin() instanceof CollectiveProvider)) {
            throw noCollectives(name, requireNonNullElse(hidden, "it has no collectives"));
        }
        return provider;
    }

    private FabricException noCollectives(String name, String reason) {
        return new FabricException(
                ErrorCode.NO_DEVICE, settings().cite(CoreParameters.COLLECTIVES) + " names '" + name + "': " + reason);
    }

    @Override
    public Binding bind(Offer offer) {
        return bind(offer, catalog());
    }

    /** A stack is opened by its top name, and each layer is given the stack beneath it. */
    private static Binding bind(Offer offer, Catalog catalog) {
        String top = offer.provider()
                .substring(offer.provider().lastIndexOf(';') + 1)
                .toLowerCase(Locale.ROOT);
        Registration provider = catalog.named(top)
                .orElseThrow(() -> new IllegalStateException("the provider " + top + " was uninstalled"));
        Offer core = offer.core();
        if (provider.plugin() instanceof Layer layer && core != null) {
            Binding beneath = bind(core, catalog);
            List<Part> parts = Stream.concat(Stream.of(partOf(provider)), beneath.parts().stream())
                    .toList();
            return new Binding(new Stacked(layer, beneath.source()), parts);
        }
        if (provider.plugin() instanceof Provider source) {
            return new Binding(source, List.of(partOf(provider)));
        }
        throw new IllegalStateException(top + " opens no endpoints by itself");
    }

    @Override
    public SequencedMap<Part, Hook> hooks(long endpoint, Offer offer) {
        SequencedMap<Part, Hook> hooks = new LinkedHashMap<>();
        configuration
                .hooks(configuration.hookRules().namesFor(endpoint, offer.provider()), this::catalog)
                .forEach(each -> hooks.put(partOf(each), (Hook) requireNonNull(each.plugin())));
        return hooks;
    }

    /** Loads the libraries that an offer's paths now call for. Their providers then come as any others do. */
    void prepareForPaths(Offer offer) {
        if (offer.paths() != null) {
            bridges.prepare(offer.paths(), this::catalog, configuration.filter());
        }
    }

    @Override
    public List<Multipath.Path> paths(Offer offer) {
        Hints hints = offer.paths();
        if (hints == null) {
            return List.of();
        }
        Catalog catalog = catalog();
        ProviderFilter filter = configuration.filter();
        return watchdog
                .run(
                        List.of(hints.source(), hints.destination()),
                        configuration.patience(),
                        calls -> Discovery.paths(hints, catalog, filter, settings(), calls))
                .offers()
                .stream()
                .map(path -> new Multipath.Path(path, bind(path, catalog).source()))
                .toList();
    }

    @Override
    public Settings settings() {
        return configuration.settings();
    }

    Catalog catalog() {
        return configuration.catalog(registrations());
    }

    private static Part partOf(Registration plugin) {
        return new Part(
                plugin.id(), new ProviderInfo(plugin.name(), plugin.version().toString(), plugin.kind(), null));
    }

    private record Stacked(Layer layer, EndpointSource core) implements EndpointSource {
        @Override
        public Address canonical(Address address) {
            return core.canonical(address);
        }

        @Override
        public @Nullable Path sharedDirectory(Settings settings) {
            return core.sharedDirectory(settings);
        }

        @Override
        public EndpointDriver openEndpoint(EndpointContext context) {
            return layer.openEndpoint(context, core);
        }
    }
}
