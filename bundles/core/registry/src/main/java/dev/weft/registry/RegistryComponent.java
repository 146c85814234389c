package dev.weft.registry;

import dev.weft.api.Installer;
import dev.weft.api.Monitor;
import dev.weft.api.Registry;
import dev.weft.engine.domain.DriverSlot;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.deploy.BundleInstaller;
import dev.weft.registry.deploy.Deployer;
import dev.weft.registry.deploy.ProviderFolders;
import dev.weft.registry.deploy.Vetting;
import dev.weft.registry.discovery.Watchdog;
import dev.weft.registry.lifecycle.Departures;
import dev.weft.registry.lifecycle.Fabrics;
import dev.weft.registry.lifecycle.PluginTracker;
import dev.weft.spi.Configurable;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** Puts the registry together, and publishes it, the monitor and the installer. Its Config Admin PID is {@code dev.weft}. */
@Component(
        immediate = true,
        service = {},
        configurationPid = "dev.weft")
public final class RegistryComponent implements PluginTracker.Listener {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    private final Configuration configuration = new Configuration();
    private final Watchdog watchdog = new Watchdog();
    private final Bridges bridges = new Bridges(configuration, watchdog, this);
    private final Inventory inventory = new Inventory(configuration, watchdog, bridges);
    private final Fabrics fabrics = new Fabrics(inventory);
    private final Departures departures = new Departures(fabrics, configuration::drainTime, inventory::isRegistered);
    private final Set<ClientRegistry> clients = ConcurrentHashMap.newKeySet();
    private final BundleContext context;
    private final PluginTracker tracker;
    private final ProviderFolders folders;
    private final List<ServiceRegistration<?>> services;

    @Activate
    public RegistryComponent(
            BundleContext context, Map<String, Object> properties, @Reference ServiceComponentRuntime components) {
        this.context = context;
        configuration.update(properties);
        Vetting vetting = new Vetting(
                context,
                components,
                inventory::registrations,
                plugin -> configuration.pins().allows(plugin));
        Deployer deployer = new Deployer(context, vetting, watchdog, configuration::patience, departures);
        context.addFrameworkListener(event ->
                LOG.log(Level.DEBUG, "the framework reports of {0}: {1}", event.getBundle(), event.getThrowable()));
        tracker = new PluginTracker(context, components, watchdog, configuration::patience, this);
        folders = new ProviderFolders(context, deployer);
        context.addBundleListener(departures);
        tracker.open();
        folders.follow(configuration.path().folders());
        services = List.of(
                context.registerService(Registry.class, new Clients(), null),
                context.registerService(Monitor.class, new LiveMonitor(configuration, inventory, fabrics), null),
                context.registerService(Installer.class, new BundleInstaller(deployer, vetting, departures), null));
    }

    @Modified
    void reconfigure(Map<String, Object> properties) {
        configuration.update(properties);
        folders.follow(configuration.path().folders());
        fabrics.endpoints().stream()
                .filter(DriverSlot::hasPaths)
                .forEach(each -> inventory.prepareForPaths(each.describe().offer()));
        changed();
        synchronized (inventory.configurables()) {
            inventory.configurables().forEach(each -> each.configure(configuration.settings()));
        }
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addConfigurable(Configurable configurable) {
        synchronized (inventory.configurables()) {
            inventory.configurables().add(configurable);
            configurable.configure(configuration.settings());
        }
    }

    void removeConfigurable(Configurable configurable) {
        inventory.configurables().remove(configurable);
    }

    @Deactivate
    void stop() {
        services.forEach(ServiceRegistration::unregister);
        clients.forEach(ClientRegistry::close); // Felix does not give back a service that one bundle got many times
        watchdog.close(); // first, since it frees a folder's thread that waits for a bundle to start
        folders.close();
        tracker.close();
        context.removeBundleListener(departures);
        departures.close();
    }

    @Override
    public void came(Registration plugin) {
        inventory.add(plugin);
        departures.came(plugin);
        bridges.came(plugin);
        changed();
    }

    @Override
    public void went(Registration plugin, Bundle bundle) {
        bridges.went(plugin, bundle);
        inventory.remove(plugin);
        watchdog.release(plugin.id());
        if (context.getBundle(Constants.SYSTEM_BUNDLE_LOCATION).getState() != Bundle.STOPPING) {
            departures.went(plugin, bundle); // otherwise every fabric and listener is about to be closed
            changed();
        }
    }

    private void changed() {
        inventory.changed();
        fabrics.rehook();
        fabrics.repath();
        clients.forEach(ClientRegistry::offersMayHaveChanged);
    }

    private final class Clients implements ServiceFactory<Registry> {
        @Override
        public Registry getService(Bundle bundle, ServiceRegistration<Registry> registration) {
            ClientRegistry client = new ClientRegistry(inventory, fabrics);
            clients.add(client);
            return client;
        }

        @Override
        public void ungetService(Bundle bundle, ServiceRegistration<Registry> registration, Registry service) {
            ClientRegistry client = (ClientRegistry) service;
            clients.remove(client);
            client.close();
        }
    }
}
