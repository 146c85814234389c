package dev.weft.registry.deploy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.registry.catalog.Origin;
import dev.weft.registry.discovery.Watchdog;
import dev.weft.registry.lifecycle.Departures;
import dev.weft.spi.Log;
import dev.weft.spi.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.hooks.bundle.CollisionHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * The steps of putting bundles in and taking them out. A new version is always installed beside the old one, which goes
 * only when the new one has proved to work. Callers hold this object's lock from the first step to the last.
 */
public final class Deployer {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);
    private static final int REFRESH_SECONDS = 2;

    private final BundleContext context;
    private final FrameworkWiring framework;
    private final Vetting vetting;
    private final Watchdog watchdog;
    private final Supplier<Duration> patience;
    private final Departures departures;

    public Deployer(
            BundleContext context,
            Vetting vetting,
            Watchdog watchdog,
            Supplier<Duration> patience,
            Departures departures) {
        this.context = context;
        this.vetting = vetting;
        this.watchdog = watchdog;
        this.patience = patience;
        this.departures = departures;
        framework = context.getBundle(Constants.SYSTEM_BUNDLE_LOCATION).adapt(FrameworkWiring.class);
        CollisionHook allowTwins = (_, installing, twins) -> {
            if (installing.equals(context.getBundle())) {
                twins.clear();
            }
        };
        context.registerService(CollisionHook.class, allowTwins, null);
    }

    List<Bundle> bundles() {
        return List.of(context.getBundles());
    }

    /**
     * Installs a copy of a jar, and runs nothing of it.
     *
     * @param isPredecessor given a bundle and the jar's symbolic name, whether the jar takes that one's turn
     */
    Bundle stage(Path jar, boolean watched, BiPredicate<Bundle, String> isPredecessor) {
        try {
            String name = Vetting.symbolicName(jar);
            bundles().stream()
                    .filter(each -> name.equals(each.getSymbolicName()))
                    .forEach(vetting::checkReplaceable);
            Origin inherited = bundles().stream()
                    .filter(each -> isPredecessor.test(each, name))
                    .findFirst()
                    .map(Origin::of)
                    .orElse(null);
            try (InputStream content = Files.newInputStream(jar)) {
                return context.installBundle(Origin.location(jar, watched, inherited), content);
            }
        } catch (IOException | BundleException | IllegalArgumentException | SecurityException e) {
            throw failure(jar, e instanceof NoSuchFileException ? "there is no such file" : reason(e), e);
        }
    }

    /**
     * Starts a staged bundle, wired to none of those that are about to go.
     *
     * @throws FabricException if it fails, has a plugin that is refused, or lacks one that its predecessors have
     */
    void start(Bundle bundle, Map<Bundle, Bundle> successors) {
        if (isFragment(bundle)) {
            return;
        }
        ResolverHookFactory shunning = _ -> new Shunning(Set.copyOf(successors.keySet()));
        ServiceRegistration<?> hook = context.registerService(ResolverHookFactory.class, shunning, null);
        long call = -bundle.getBundleId();
        try {
            // Twice the time, so that a component that hangs in it is named first.
            watchdog.run(call, patience.get().multipliedBy(2), calls -> calls.into(call, () -> activate(bundle)));
            vetting.checkStarted(
                    bundle,
                    successors.keySet().stream()
                            .filter(old -> bundle.equals(successors.get(old)))
                            .toList());
        } catch (FabricException | IllegalArgumentException e) {
            watchdog.release(call);
            throw failure(requireNonNull(Origin.of(bundle).file()), String.valueOf(e.getMessage()), e);
        } finally {
            hook.unregister();
        }
    }

    private static Bundle activate(Bundle bundle) {
        try {
            bundle.start();
            return bundle;
        } catch (BundleException e) {
            throw new FabricException(ErrorCode.IO, reason(e), e);
        }
    }

    /** A bundle that is stuck in its start holds a lock that this would wait for. */
    private void removeWhenStarted(Bundle bundle) {
        Threads.named("weft-removal")
                .newThread(() -> {
                    try {
                        bundle.uninstall();
                    } catch (BundleException | IllegalStateException e) {
                        LOG.log(Level.DEBUG, "cannot uninstall {0}: {1}", bundle, e.toString());
                    }
                })
                .start();
    }

    /** Takes out bundles that have been replaced by the ones they map to. Their endpoints stay. */
    void retire(Map<Bundle, Bundle> successors) {
        successors.forEach(departures::expectSuccession);
        remove(successors.keySet());
    }

    /** Takes out bundles, and frees their classes unless a bundle that stays is wired to them. */
    void remove(Collection<Bundle> bundles) {
        try {
            for (Bundle bundle : bundles) {
                if (bundle.getState() == Bundle.STARTING) {
                    removeWhenStarted(bundle);
                } else if (bundle.getState() != Bundle.UNINSTALLED) {
                    bundle.uninstall();
                }
            }
            List<Bundle> unused = framework.getRemovalPendingBundles().stream()
                    .filter(pending -> framework.getDependencyClosure(List.of(pending)).stream()
                            .allMatch(each -> each.getState() == Bundle.UNINSTALLED || isFragment(each)))
                    .toList();
            if (!unused.isEmpty()) {
                Semaphore refreshed = new Semaphore(0);
                framework.refreshBundles(unused, _ -> refreshed.release());
                // Their fragments are then free for another host. The wait is bounded since this may be the framework's
                // own thread.
                var _ = refreshed.tryAcquire(REFRESH_SECONDS, TimeUnit.SECONDS);
            }
        } catch (BundleException e) {
            throw new FabricException(ErrorCode.IO, "cannot uninstall: " + reason(e), e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** The installed bundles that a fragment fits, whether it is attached to them or not. */
    List<Bundle> hostsFor(Bundle fragment) {
        return declared(fragment, revision -> revision.getDeclaredRequirements(BundleRevision.HOST_NAMESPACE))
                .flatMap(need -> bundles().stream()
                        .filter(host -> declared(
                                        host,
                                        revision -> revision.getDeclaredCapabilities(BundleRevision.HOST_NAMESPACE))
                                .anyMatch(need::matches)))
                .toList();
    }

    private static boolean isFragment(Bundle bundle) {
        return bundle.getHeaders("").get(Constants.FRAGMENT_HOST) != null;
    }

    private static <T> Stream<T> declared(Bundle bundle, Function<BundleRevision, List<T>> part) {
        return Stream.ofNullable(bundle.adapt(BundleRevision.class)).flatMap(revision -> part.apply(revision).stream());
    }

    static FabricException failure(Path jar, String reason, @Nullable Throwable cause) {
        return new FabricException(ErrorCode.IO, "cannot install " + jar + ": " + reason, cause);
    }

    boolean isStopping() {
        return framework.getBundle().getState() == Bundle.STOPPING;
    }

    private static String reason(Throwable failure) {
        Throwable cause = failure.getCause();
        return requireNonNullElse(failure.getMessage(), failure.toString())
                        .replaceFirst("(?s) Unresolved requirements: .*", "")
                + (cause == null ? "" : " (" + cause + ")");
    }
}
