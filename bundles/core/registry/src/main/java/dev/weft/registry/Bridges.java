package dev.weft.registry;

import dev.weft.api.Explanation.Refusal;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.registry.catalog.Catalog;
import dev.weft.registry.catalog.ProviderFilter;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.discovery.Discovery;
import dev.weft.registry.discovery.Watchdog;
import dev.weft.registry.lifecycle.PluginTracker;
import dev.weft.spi.Bridge;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.osgi.framework.Bundle;

/** Loads each {@link Bridge} when a query could match one of its providers, and keeps those while the bridge stays. */
final class Bridges {
    /** Hears of the providers as of any other. */
    private final PluginTracker.Listener listener;

    private final Configuration configuration;
    private final Watchdog watchdog;
    private final Map<Long, Span> spans = new ConcurrentHashMap<>();

    /** The names of the bridges that have been loaded, whose later versions must have their providers from the start. */
    private final Set<String> inUse = ConcurrentHashMap.newKeySet();

    private static final class Span {
        final Registration registration;
        final Bridge bridge;
        volatile boolean loaded;
        List<Registration> providers = List.of();

        Span(Registration registration, Bridge bridge) {
            this.registration = registration;
            this.bridge = bridge;
        }
    }

    Bridges(Configuration configuration, Watchdog watchdog, PluginTracker.Listener listener) {
        this.configuration = configuration;
        this.watchdog = watchdog;
        this.listener = listener;
    }

    void came(Registration plugin) {
        if (plugin.plugin() instanceof Bridge bridge) {
            Span span = new Span(plugin, bridge);
            spans.put(plugin.id(), span);
            if (inUse.contains(plugin.name())) {
                load(span, true);
            }
        }
    }

    void went(Registration plugin, Bundle bundle) {
        Span span = spans.remove(plugin.id());
        if (span != null) {
            synchronized (span) {
                span.loaded = true;
                span.providers.forEach(provider -> listener.went(provider, bundle));
            }
        }
    }

    /** Loads what these hints need, and returns the reasons of the bridges that failed. */
    List<Refusal> prepare(Hints hints, Supplier<Catalog> catalog, ProviderFilter filter) {
        List<Refusal> refusals = new ArrayList<>();
        for (Span span : spans.values()) {
            String name = span.registration.name();
            if (span.loaded || filter.excludes(name)) {
                continue;
            }
            List<String> wanted = Discovery.coresNamed(hints, filter);
            if (wanted.isEmpty()
                    || wanted.contains(name)
                    || wanted.stream()
                            .anyMatch(each -> span.bridge.couldHave(each)
                                    && !catalog.get().names().contains(each))) {
                load(span, !wanted.isEmpty()).ifPresent(refusals::add);
            }
        }
        return refusals;
    }

    private Optional<Refusal> load(Span span, boolean named) {
        Registration bridge = span.registration;
        Settings settings = configuration.settings();
        try {
            if (named || !span.bridge.answersOnlyByName(settings)) {
                watchdog.run(
                        bridge.id(),
                        configuration.patience(),
                        calls -> calls.into(bridge.id(), () -> admit(span, settings)));
            }
            return Optional.empty();
        } catch (FabricException e) {
            return Optional.of(new Refusal(bridge.name(), e.getMessage()));
        }
    }

    private Span admit(Span span, Settings settings) {
        Registration bridge = span.registration;
        synchronized (span) {
            if (!span.loaded) {
                List<Registration> providers = new ArrayList<>();
                for (Provider provider : span.bridge.load(settings)) {
                    long id = bridge.id() + ((providers.size() + 1L) << Integer.SIZE); // no service has it
                    providers.add(Registration.of(id, provider, bridge.version(), bridge.origin()));
                }
                span.providers = providers;
                inUse.add(bridge.name());
                providers.forEach(listener::came);
                span.loaded = true;
            }
        }
        return span;
    }
}
