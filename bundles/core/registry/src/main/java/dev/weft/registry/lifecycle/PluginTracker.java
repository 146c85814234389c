package dev.weft.registry.lifecycle;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.ProviderKind;
import dev.weft.registry.catalog.Origin;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.discovery.Watchdog;
import dev.weft.spi.CollectiveProvider;
import dev.weft.spi.Hook;
import dev.weft.spi.Layer;
import dev.weft.spi.Log;
import dev.weft.spi.Plugin;
import dev.weft.spi.Provider;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.util.tracker.ServiceTracker;

/** Starts each provider, layer and hook service, and refuses one that fails or hangs instead. */
public final class PluginTracker {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    /** Hears of refused plugins too. */
    public interface Listener {
        void came(Registration plugin);

        /** The bundle's classes can still be loaded during this call. */
        void went(Registration plugin, Bundle bundle);
    }

    private record Tracked(Registration plugin, Bundle bundle) {}

    private final BundleContext context;
    private final ServiceComponentRuntime components;
    private final Watchdog watchdog;
    private final Supplier<Duration> patience;
    private final List<ServiceTracker<Plugin, Tracked>> trackers;

    public PluginTracker(
            BundleContext context,
            ServiceComponentRuntime components,
            Watchdog watchdog,
            Supplier<Duration> patience,
            Listener listener) {
        this.context = context;
        this.components = components;
        this.watchdog = watchdog;
        this.patience = patience;
        trackers = List.of(
                track(Provider.class, ProviderKind.CORE, listener),
                track(Layer.class, ProviderKind.UTILITY, listener),
                track(CollectiveProvider.class, ProviderKind.OFFLOAD, listener),
                track(Hook.class, ProviderKind.HOOK, listener));
    }

    public void open() {
        trackers.forEach(ServiceTracker::open);
    }

    public void close() {
        trackers.forEach(ServiceTracker::close);
    }

    /** @param presumed the kind of one that fails before it can say its name */
    private ServiceTracker<Plugin, Tracked> track(
            Class<? extends Plugin> type, ProviderKind presumed, Listener listener) {
        return new ServiceTracker<>(context, type.getName(), null) {
            @Override
            public @Nullable Tracked addingService(ServiceReference<Plugin> reference) {
                Bundle bundle = reference.getBundle();
                if (bundle == null) {
                    return null;
                }
                Registration plugin = start(reference, bundle, presumed);
                LOG.log(Level.DEBUG, "registered {0}, from {1}", plugin, bundle.getLocation());
                listener.came(plugin);
                return new Tracked(plugin, bundle);
            }

            @Override
            public void removedService(ServiceReference<Plugin> reference, Tracked tracked) {
                LOG.log(Level.DEBUG, "{0} has gone", tracked.plugin());
                listener.went(tracked.plugin(), tracked.bundle());
                context.ungetService(reference);
            }
        };
    }

    private Registration start(ServiceReference<Plugin> reference, Bundle bundle, ProviderKind presumed) {
        long id = (Long) reference.getProperty(Constants.SERVICE_ID);
        Origin origin = Origin.of(bundle);
        try {
            return watchdog.run(
                    id,
                    patience.get(),
                    calls -> calls.into(id, () -> {
                        Plugin plugin = context.getService(reference);
                        if (plugin == null) {
                            throw new FabricException(ErrorCode.IO, "it failed to start" + failureOf(bundle));
                        }
                        return Registration.of(id, plugin, bundle.getVersion(), origin);
                    }));
        } catch (FabricException e) {
            return Registration.refused(
                    id,
                    String.valueOf(bundle.getSymbolicName()),
                    bundle.getVersion(),
                    presumed,
                    origin,
                    e.getMessage());
        }
    }

    /** Declarative Services keeps it as the text of a stack trace, whose last cause says most. */
    private String failureOf(Bundle bundle) {
        return components.getComponentDescriptionDTOs(bundle).stream()
                .flatMap(description -> components.getComponentConfigurationDTOs(description).stream())
                .flatMap(component -> Stream.ofNullable(component.failure))
                .findFirst()
                .map(trace -> " with "
                        + trace.replaceFirst("(?s).*\nCaused by: ", "")
                                .lines()
                                .findFirst()
                                .orElse(""))
                .or(() -> components.getComponentDescriptionDTOs(bundle).stream()
                        .flatMap(description -> failureToLoad(bundle, description.implementationClass))
                        .findFirst())
                .orElse("");
    }

    private static Stream<String> failureToLoad(Bundle bundle, String type) {
        try {
            bundle.loadClass(type);
            return Stream.empty();
        } catch (ClassNotFoundException | LinkageError e) {
            return Stream.of(" with " + e + "; is its package in the bundle, or in Import-Package?");
        }
    }
}
