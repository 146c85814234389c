package dev.weft.control.verbs;

import dev.weft.api.Installer;
import dev.weft.api.Monitor;
import dev.weft.api.Registry;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;

/** The registry's services, looked up at each use so that nothing here waits for them or outlives them. */
public record Services(BundleContext context) {
    public Registry registry() {
        return get(Registry.class);
    }

    public Monitor monitor() {
        return get(Monitor.class);
    }

    Installer installer() {
        return get(Installer.class);
    }

    <S> S get(Class<S> type) {
        ServiceReference<S> reference = context.getServiceReference(type);
        S service = reference == null ? null : context.getService(reference);
        if (service == null) {
            throw new IllegalStateException("the service " + type.getName() + " is not running");
        }
        return service;
    }
}
