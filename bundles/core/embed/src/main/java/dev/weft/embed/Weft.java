package dev.weft.embed;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Registry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * An embedded Felix with Weft's bundles. It shares the program's own copy of the API, so no OSGi type is needed.
 *
 * {@snippet :
 * try (Weft weft = Weft.start()) {
 *     System.out.println(weft.registry().providers());
 * }
 * }
 */
public final class Weft implements AutoCloseable {
    /** The system property that names the folder of bundles. The default is {@code bundles} beside this jar's folder. */
    public static final String BUNDLES_PROPERTY = "weft.bundles";

    private static final String API_EXPORT = Registry.class.getPackageName() + ";version=0.1.0";

    private final Storage storage = new Storage();
    private final Framework framework = new FrameworkFactory()
            .newFramework(Map.of(
                    Constants.FRAMEWORK_STORAGE,
                    storage.path().toString(),
                    Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                    API_EXPORT,
                    "felix.service.urlhandlers", // they would replace the JVM's own, for good
                    "false"));

    private Weft() {}

    /** Starts with the {@linkplain #defaultBundles default bundles}. */
    public static Weft start() {
        return start(defaultBundles());
    }

    /** Starts with these bundles, or throws {@link FabricException} if one of them cannot start. */
    public static Weft start(List<Path> bundles) {
        Weft weft = new Weft();
        try {
            weft.framework.start();
            weft.install(bundles);
            return weft;
        } catch (BundleException | RuntimeException e) {
            weft.close();
            throw new FabricException(ErrorCode.IO, "cannot start Weft: " + e.getMessage(), e);
        }
    }

    /** The jars in the folder of {@link #BUNDLES_PROPERTY}. */
    public static List<Path> defaultBundles() {
        String named = System.getProperty(BUNDLES_PROPERTY);
        Path folder = named != null
                ? Path.of(named.strip())
                : ownJar().resolveSibling("../bundles").normalize();
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            String reason = "cannot list bundles in " + folder + "; name their folder with -D" + BUNDLES_PROPERTY;
            throw new FabricException(ErrorCode.IO, reason, e);
        }
    }

    public Registry registry() {
        ServiceReference<Registry> reference = context().getServiceReference(Registry.class);
        Registry registry = reference == null ? null : context().getService(reference);
        if (registry == null) {
            throw new IllegalStateException("the bundle dev.weft.registry is not running");
        }
        return registry;
    }

    /**
     * Installs and starts bundles. Give a bundle and its fragments in one call, since a running bundle takes on none.
     *
     * @throws FabricException if one of them cannot start; none of them is then left installed
     */
    public void install(List<Path> jars) {
        List<Bundle> added = new ArrayList<>();
        try {
            for (Path jar : jars) {
                String location =
                        "reference:file:" + jar.toAbsolutePath().toString().replace("%", "%25");
                if (context().getBundle(location) == null) {
                    added.add(context().installBundle(location));
                }
            }
            for (Bundle bundle : added) {
                if (bundle.getHeaders().get(Constants.FRAGMENT_HOST) == null) {
                    bundle.start();
                }
            }
        } catch (BundleException e) {
            remove(added);
            throw new FabricException(ErrorCode.IO, String.valueOf(e.getMessage()), e);
        }
    }

    /** Uninstalls the bundle with this symbolic name, such as {@code dev.weft.shm}, and its fragments. */
    public void uninstall(String symbolicName) {
        List<Bundle> found = Stream.of(context().getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()) || isFragmentOf(symbolicName, bundle))
                .toList();
        if (found.isEmpty()) {
            throw new IllegalArgumentException("no bundle is named " + symbolicName);
        }
        remove(found);
    }

    /** Stops every bundle, which closes whatever is still open. */
    @Override
    public void close() {
        try {
            framework.stop();
            framework.waitForStop(0);
        } catch (BundleException e) {
            throw new FabricException(ErrorCode.IO, "cannot stop Weft: " + e.getMessage(), e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            storage.close();
        }
    }

    private void remove(List<Bundle> bundles) {
        try {
            for (Bundle bundle : bundles) {
                bundle.uninstall();
            }
            CountDownLatch refreshed = new CountDownLatch(1);
            framework.adapt(FrameworkWiring.class).refreshBundles(bundles, _ -> refreshed.countDown());
            refreshed.await();
        } catch (BundleException e) {
            throw new FabricException(ErrorCode.IO, String.valueOf(e.getMessage()), e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private BundleContext context() {
        BundleContext context = framework.getBundleContext();
        if (context == null) {
            throw new IllegalStateException("Weft is closed");
        }
        return context;
    }

    private static boolean isFragmentOf(String host, Bundle bundle) {
        String header = bundle.getHeaders().get(Constants.FRAGMENT_HOST);
        return header != null && (header + ";").startsWith(host + ";");
    }

    private static Path ownJar() {
        return Path.of(URI.create(
                Weft.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
