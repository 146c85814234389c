package dev.weft.registry.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.ProviderKind;
import dev.weft.engine.domain.DriverSlot;
import dev.weft.registry.catalog.Registration;
import dev.weft.spi.Log;
import dev.weft.spi.Plugin;
import dev.weft.spi.Threads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.wiring.BundleWiring;

/**
 * Sees out the providers and layers whose service has gone while fabrics use them.
 *
 * <p>OSGi stops a bundle before it says whether that is for an update or for good. So its endpoints work on, and their
 * fate is decided by what follows within the drain time.
 */
public final class Departures implements SynchronousBundleListener, AutoCloseable {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);
    private static final long LOOK_MILLIS = 2;

    private enum Fate {
        /** Its endpoints end at the deadline, unless a successor comes. */
        UNDECIDED,
        /** Its endpoints end when they have all drained, or at the deadline. */
        UNINSTALLED,
        /** Its endpoints stay until its successor goes too. */
        SUCCEEDED
    }

    /** It refers to no class of the provider. */
    private record Departure(long id, String name, long bundle, Fate fate, long deadline) {}

    private final Fabrics fabrics;
    private final Supplier<Duration> drainTime;
    private final Predicate<String> isRegistered;
    private final Map<Long, Departure> departures = new HashMap<>();

    /** Bundles that are being replaced, and by which. */
    private final Map<Long, Long> successors = new HashMap<>();

    private boolean draining;

    /** {@code isRegistered} tells whether any usable version of a provider is. */
    public Departures(Fabrics fabrics, Supplier<Duration> drainTime, Predicate<String> isRegistered) {
        this.fabrics = fabrics;
        this.drainTime = drainTime;
        this.isRegistered = isRegistered;
    }

    public synchronized void came(Registration plugin) {
        if (plugin.refusal() == null) {
            decide(plugin.origin().bundle(), plugin.name()::equals, Fate.SUCCEEDED);
        }
    }

    public void went(Registration plugin, Bundle bundle) {
        if (plugin.refusal() != null) {
            return;
        }
        // A path is closed at once, but its connections may take their leave in the background.
        boolean mayBePath = plugin.kind() != ProviderKind.HOOK && fabrics.anyHasPaths();
        if (mayBePath
                || !fabrics.groupsOn(plugin.name()).isEmpty()
                || !fabrics.endpointsOn(plugin.name(), plugin.id()).isEmpty()) {
            prepareToOutlive(requireNonNull(plugin.plugin()), bundle);
        }
        if (!fabrics.anyUses(plugin.name())) {
            return;
        }
        forgetUnused();
        synchronized (this) {
            departures.put(
                    plugin.id(), new Departure(plugin.id(), plugin.name(), bundle.getBundleId(), Fate.SUCCEEDED, 0));
            if (!successors.containsKey(bundle.getBundleId())) {
                decide(bundle.getBundleId(), plugin.name()::equals, Fate.UNDECIDED);
            }
        }
    }

    /** Says that a bundle is about to be uninstalled because another has replaced it. */
    public synchronized void expectSuccession(Bundle old, Bundle successor) {
        successors.put(old.getBundleId(), successor.getBundleId());
    }

    @Override
    public synchronized void bundleChanged(BundleEvent event) {
        long bundle = event.getBundle().getBundleId();
        if (event.getType() == BundleEvent.UPDATED) {
            decide(bundle, _ -> true, Fate.SUCCEEDED);
        } else if (event.getType() == BundleEvent.UNINSTALLED) {
            Long successor = successors.remove(bundle);
            if (successor == null) {
                decide(bundle, _ -> true, Fate.UNINSTALLED);
            } else {
                departures.replaceAll((id, each) -> each.bundle() == bundle
                        ? new Departure(id, each.name(), successor, each.fate(), each.deadline())
                        : each);
            }
        }
    }

    /** Waits until the endpoints of an uninstalled bundle have ended. */
    public synchronized void await(Bundle bundle) throws InterruptedException {
        while (departures.values().stream().anyMatch(each -> each.bundle() == bundle.getBundleId())) {
            wait();
        }
    }

    @Override
    public synchronized void close() {
        departures.clear();
        notifyAll();
    }

    private void decide(long bundle, Predicate<String> names, Fate fate) {
        long deadline = System.nanoTime() + drainTime.get().toNanos();
        departures.replaceAll((id, each) -> each.bundle() == bundle && names.test(each.name())
                ? new Departure(
                        id, each.name(), bundle, fate, each.fate() == Fate.SUCCEEDED ? deadline : each.deadline())
                : each);
        if (!draining && !leaving().isEmpty()) {
            draining = true;
            Threads.named("weft-drain").newThread(this::drain).start();
        }
    }

    private void drain() {
        for (List<Departure> leaving = next(); !leaving.isEmpty(); leaving = next()) {
            leaving.forEach(this::look);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(LOOK_MILLIS));
        }
    }

    private synchronized List<Departure> next() {
        List<Departure> leaving = leaving();
        draining = !leaving.isEmpty();
        return leaving;
    }

    private List<Departure> leaving() {
        return departures.values().stream()
                .filter(each -> each.fate() != Fate.SUCCEEDED)
                .toList();
    }

    private void look(Departure departure) {
        boolean due = System.nanoTime() - departure.deadline() >= 0;
        if (!due && !(departure.fate() == Fate.UNINSTALLED && isDrained(departure))) {
            return;
        }
        try {
            end(departure);
        } catch (RuntimeException | Error e) { // other departures wait for this thread
            LOG.log(Level.ERROR, "the endpoints of " + departure.name() + " did not end cleanly", e);
        }
        synchronized (this) {
            departures.remove(departure.id());
            notifyAll();
        }
    }

    private boolean isDrained(Departure departure) {
        try {
            return endpoints(departure).stream()
                    .filter(endpoint -> !endpoint.isDrained())
                    .toList()
                    .isEmpty();
        } catch (RuntimeException | Error _) {
            return false; // a provider that cannot tell has until the deadline
        }
    }

    private void end(Departure departure) {
        String name = departure.name();
        FabricException cause =
                new FabricException(ErrorCode.PROVIDER_GONE, "the provider " + name + " was uninstalled");
        endpoints(departure).forEach(endpoint -> endpoint.revoke(cause));
        boolean inUse = snapshot().stream()
                .anyMatch(
                        other -> other.name().equals(name) && !endpoints(other).isEmpty());
        fabrics.revoke(name, () -> inUse || isRegistered.test(name), cause);
    }

    /** Each update leaves a record, which is of no use once its last endpoint has closed. */
    private void forgetUnused() {
        for (Departure each : snapshot()) {
            if (each.fate() == Fate.SUCCEEDED
                    && isRegistered.test(each.name())
                    && endpoints(each).isEmpty()) {
                synchronized (this) {
                    departures.remove(each.id(), each);
                }
            }
        }
    }

    private synchronized List<Departure> snapshot() {
        return List.copyOf(departures.values());
    }

    private List<DriverSlot> endpoints(Departure departure) {
        return fabrics.endpointsOn(departure.name(), departure.id());
    }

    /** The framework closes a bundle's jar when it is uninstalled or updated, and endpoints load classes as they go. */
    private static void prepareToOutlive(Plugin plugin, Bundle bundle) {
        try {
            plugin.leaving();
        } catch (RuntimeException | LinkageError e) {
            LOG.log(Level.WARNING, "{0} failed as it left: {1}", bundle.getSymbolicName(), e.toString());
        }
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        for (String entry : wiring.listResources(
                "/", "*.class", BundleWiring.LISTRESOURCES_LOCAL | BundleWiring.LISTRESOURCES_RECURSE)) {
            try {
                wiring.getClassLoader()
                        .loadClass(entry.substring(0, entry.length() - ".class".length())
                                .replace('/', '.'));
            } catch (ClassNotFoundException | LinkageError _) {
                // It needs something optional, so the endpoints cannot be using it either.
            }
        }
    }
}
