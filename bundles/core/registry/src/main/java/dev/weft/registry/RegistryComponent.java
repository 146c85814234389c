package dev.weft.registry;

import dev.weft.api.Installer;
import dev.weft.api.Registry;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.deploy.BundleInstaller;
import dev.weft.registry.deploy.Deployer;
import dev.weft.registry.deploy.ProviderFolders;
import dev.weft.registry.discovery.Watchdog;
import dev.weft.registry.lifecycle.Departures;
import dev.weft.registry.lifecycle.Fabrics;
import dev.weft.registry.lifecycle.PluginTracker;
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
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** Puts the registry together, and publishes it and the installer. Its Config Admin PID is {@code dev.weft}. */
@Component(
        immediate = true,
        service = {},
        configurationPid = "dev.weft")
public final class RegistryComponent implements PluginTracker.Listener {
    private final Configuration configuration = new Configuration();
    private final Watchdog watchdog = new Watchdog();
    private final Inventory inventory = new Inventory(configuration, watchdog);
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
        Deployer deployer = new Deployer(context, inventory::registrations, departures);
        tracker = new PluginTracker(context, components, watchdog, configuration::patience, this);
        folders = new ProviderFolders(context, deployer);
        context.addBundleListener(departures);
        tracker.open();
        folders.follow(configuration.path().folders());
        services = List.of(
                context.registerService(Registry.class, new Clients(), null),
                context.registerService(Installer.class, new BundleInstaller(deployer, departures), null));
    }

    @Modified
    void reconfigure(Map<String, Object> properties) {
        configuration.update(properties);
        folders.follow(configuration.path().folders());
        changed();
    }

    @Deactivate
    void stop() {
        services.forEach(ServiceRegistration::unregister);
        folders.close();
        tracker.close();
        context.removeBundleListener(departures);
        departures.close();
        watchdog.close();
    }

    @Override
    public void came(Registration plugin) {
        inventory.add(plugin);
        departures.came(plugin);
        changed();
    }

    @Override
    public void went(Registration plugin, Bundle bundle) {
        inventory.remove(plugin);
        watchdog.release(plugin.id());
        if (context.getBundle(Constants.SYSTEM_BUNDLE_LOCATION).getState() != Bundle.STOPPING) {
            departures.went(plugin, bundle); // otherwise every fabric is about to be closed
        }
        changed();
    }

    private void changed() {
        fabrics.rehook();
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
