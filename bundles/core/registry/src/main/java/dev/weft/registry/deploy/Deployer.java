package dev.weft.registry.deploy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.registry.catalog.Origin;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.lifecycle.Departures;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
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
    private static final int REFRESH_SECONDS = 2;

    private final BundleContext context;
    private final FrameworkWiring framework;
    private final Supplier<List<Registration>> plugins;
    private final Departures departures;

    public Deployer(BundleContext context, Supplier<List<Registration>> plugins, Departures departures) {
        this.context = context;
        this.plugins = plugins;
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
    Bundle stage(Path jar, @Nullable String stamp, BiPredicate<Bundle, String> isPredecessor) {
        try {
            String name = symbolicName(jar);
            Origin inherited = bundles().stream()
                    .filter(each -> isPredecessor.test(each, name))
                    .findFirst()
                    .map(Origin::of)
                    .orElse(null);
            try (InputStream content = Files.newInputStream(jar)) {
                return context.installBundle(Origin.location(jar, stamp, inherited), content);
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
        Path jar = requireNonNull(Origin.of(bundle).file());
        try {
            bundle.start();
        } catch (BundleException e) {
            throw failure(jar, reason(e), e);
        } finally {
            hook.unregister();
        }
        for (Registration plugin : pluginsOf(bundle)) {
            if (plugin.refusal() != null) {
                throw failure(jar, plugin + " is refused: " + plugin.refusal(), null);
            }
        }
        if (pluginsOf(bundle).isEmpty()
                && successors.keySet().stream()
                        .anyMatch(old -> bundle.equals(successors.get(old))
                                && !pluginsOf(old).isEmpty())) {
            throw failure(jar, "it registers no provider, and the version that it would replace does", null);
        }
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
                if (bundle.getState() != Bundle.UNINSTALLED) {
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

    private List<Registration> pluginsOf(Bundle bundle) {
        return plugins.get().stream()
                .filter(plugin -> plugin.origin().bundle() == bundle.getBundleId())
                .toList();
    }

    /** Also reads every entry, since the framework would meet a damaged one only when a class is needed. */
    private static String symbolicName(Path jar) throws IOException {
        try (JarFile archive = new JarFile(jar.toFile())) {
            for (JarEntry entry : Collections.list(archive.entries())) {
                try (CheckedInputStream content = new CheckedInputStream(archive.getInputStream(entry), new CRC32())) {
                    content.transferTo(OutputStream.nullOutputStream());
                    if (content.getChecksum().getValue() != entry.getCrc()) {
                        throw new ZipException(entry + " has the wrong checksum");
                    }
                }
            }
            Manifest manifest = requireNonNullElse(archive.getManifest(), new Manifest());
            String name = nameIn(manifest.getMainAttributes().getValue(Constants.BUNDLE_SYMBOLICNAME));
            if (name == null) {
                throw new IOException(
                        "it is no OSGi bundle, since its manifest has no " + Constants.BUNDLE_SYMBOLICNAME);
            }
            return name;
        } catch (ZipException e) {
            throw new IOException("it is damaged, or no jar: " + e.getMessage());
        }
    }

    private static @Nullable String nameIn(@Nullable String header) {
        return header == null ? null : header.replaceFirst(";.*", "").strip();
    }

    private static String reason(Throwable failure) {
        Throwable cause = failure.getCause();
        return requireNonNullElse(failure.getMessage(), failure.toString())
                        .replaceFirst("(?s) Unresolved requirements: .*", "")
                + (cause == null ? "" : " (" + cause + ")");
    }
}
