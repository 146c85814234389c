package dev.weft.embed;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Installer;
import dev.weft.api.Monitor;
import dev.weft.api.Registry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.InvalidSyntaxException;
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
public final class Weft implements Installer, AutoCloseable {
    /** The system property that names the folder of bundles. It overrules the search of {@link #defaultBundles}. */
    public static final String BUNDLES_PROPERTY = "weft.bundles";

    private static final String API_EXPORT = Registry.class.getPackageName() + ";version=0.1.0";

    private static final long STOP_MILLIS = 60_000;

    /** The registry starts this bundle when it has folders to watch. */
    private static final String FILE_INSTALL = "org.apache.felix.fileinstall";

    private final Storage storage = new Storage();
    private final Framework framework;

    private Weft(Map<String, String> properties) {
        Map<String, String> configuration = configuration(storage.path());
        configuration.putAll(properties);
        framework = new FrameworkFactory().newFramework(configuration);
    }

    /** Starts with the {@linkplain #defaultBundles default bundles}. */
    public static Weft start() {
        return start(defaultBundles());
    }

    /** Starts with these bundles, or throws {@link FabricException} if one of them cannot start. */
    public static Weft start(List<Path> bundles) {
        return start(bundles, Map.of());
    }

    /** The same with more framework properties, which replace Weft's own of the same name. */
    public static Weft start(List<Path> bundles, Map<String, String> properties) {
        Weft weft = new Weft(properties);
        try {
            weft.framework.start();
            weft.boot(bundles);
            return weft;
        } catch (BundleException | RuntimeException e) {
            weft.close();
            throw new FabricException(ErrorCode.IO, "cannot start Weft: " + e.getMessage(), e);
        }
    }

    /** The jars that {@code weft-runtime} has packed or, without that, those in {@code bundles} beside this jar's folder. */
    public static List<Path> defaultBundles() {
        return DefaultBundles.list();
    }

    public Registry registry() {
        return service(Registry.class);
    }

    public Monitor monitor() {
        return service(Monitor.class);
    }

    @Override
    public void install(List<Path> jars) {
        service(Installer.class).install(storage.onDisk(jars));
    }

    @Override
    public void update(List<Path> jars) {
        service(Installer.class).update(storage.onDisk(jars));
    }

    @Override
    public void uninstall(String symbolicName) {
        service(Installer.class).uninstall(symbolicName);
    }

    /**
     * The service that a bundle has registered under a type of the API or of the JDK.
     *
     * @throws IllegalStateException if there is none
     */
    public <S> S service(Class<S> type) {
        ServiceReference<S> reference = context().getServiceReference(type);
        S service = reference == null ? null : context().getService(reference);
        if (service == null) {
            throw new IllegalStateException(
                    type.getPackage().equals(Registry.class.getPackage())
                            ? "the bundle dev.weft.registry is not running"
                            : "no bundle provides " + type.getName());
        }
        return service;
    }

    /** All such services, which may be none. */
    public <S> List<S> services(Class<S> type) {
        try {
            return context().getServiceReferences(type, null).stream()
                    .map(context()::getService)
                    .filter(Objects::nonNull)
                    .toList();
        } catch (InvalidSyntaxException e) {
            throw new AssertionError("there is no filter", e);
        }
    }

    /** Waits until {@link #close} or a bundle has stopped the framework. */
    public void awaitStop() throws InterruptedException {
        framework.waitForStop(0);
    }

    /** Stops every bundle, which closes whatever is still open. */
    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            framework.stop();
            FrameworkEvent end = null;
            while (end == null) {
                try {
                    end = framework.waitForStop(STOP_MILLIS);
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
            if (end.getType() == FrameworkEvent.WAIT_TIMEDOUT) {
                throw new FabricException(
                        ErrorCode.TIMED_OUT, "a bundle has not let Weft stop within " + STOP_MILLIS + " ms");
            }
        } catch (BundleException e) {
            throw new FabricException(ErrorCode.IO, "cannot stop Weft: " + e.getMessage(), e);
        } finally {
            storage.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static Map<String, String> configuration(Path storage) {
        Map<String, String> values = new HashMap<>();
        values.put(Constants.FRAMEWORK_STORAGE, storage.toString());
        values.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, API_EXPORT);
        values.put("felix.service.urlhandlers", "false"); // they would replace the JVM's own, for good
        values.put("felix.resolver.parallelism", "1"); // its pool would outlast Weft
        values.put("felix.log.level", "0"); // these two print to standard output what the registry reports anyway
        values.put("ds.log.enabled", "false");
        values.put("felix.fileinstall.dir", storage.resolve("unused").toString()); // not ./load, whoever may own that
        values.put("felix.fileinstall.tmpdir", storage.resolve("unused").toString());
        values.put("felix.fileinstall.disableNio2", "true");
        values.put("felix.fileinstall.noInitialDelay", "true"); // it cannot be stopped during that delay
        values.put("felix.fileinstall.poll", Long.toString(Long.MAX_VALUE));
        return values;
    }

    /** These jars are read in place, which starts faster than copying them. */
    private void boot(List<Path> jars) throws BundleException {
        List<Bundle> bundles = new ArrayList<>();
        for (Path jar : storage.onDisk(jars)) {
            bundles.add(context()
                    .installBundle(
                            "reference:file:" + jar.toAbsolutePath().toString().replace("%", "%25")));
        }
        framework
                .adapt(FrameworkWiring.class)
                .resolveBundles(bundles); // before a provider folder's can take a fragment
        for (Bundle bundle : bundles) {
            if (bundle.getHeaders().get(Constants.FRAGMENT_HOST) == null
                    && !FILE_INSTALL.equals(bundle.getSymbolicName())) {
                bundle.start();
            }
        }
    }

    private BundleContext context() {
        BundleContext context = framework.getBundleContext();
        if (context == null) {
            throw new IllegalStateException("Weft is closed");
        }
        return context;
    }
}
