package dev.weft.registry.deploy;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.felix.fileinstall.ArtifactInstaller;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.ConfigurationException;
import org.osgi.service.cm.ManagedServiceFactory;

/**
 * Has Felix File Install watch folders, and claims every jar in them. Left to itself it would update a bundle in place,
 * so that a bad jar would cost the good one, and would refresh other bundles.
 *
 * <p>Its factory is called directly, since Config Admin would store the folders past this run, and answer later.
 */
final class FileInstallWatch implements ArtifactInstaller, AutoCloseable {
    private static final String FILE_INSTALL = "org.apache.felix.fileinstall";

    /** A file counts when it has not changed between two looks. */
    static final int LOOK_MILLIS = 100;

    private final BiConsumer<Path, Boolean> listener;
    private final ManagedServiceFactory factory;
    private final ServiceRegistration<ArtifactInstaller> claim;

    /** The folders as they were named, by the real paths that File Install reports. */
    private final Map<File, Path> folders;

    /** @param listener told whether a jar is present; it has heard of those that are there already when this returns */
    FileInstallWatch(BundleContext context, Map<File, Path> folders, BiConsumer<Path, Boolean> listener)
            throws BundleException {
        this.listener = listener;
        this.folders = folders;
        factory = start(context);
        claim = context.registerService(
                ArtifactInstaller.class,
                this,
                FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_RANKING, Integer.MAX_VALUE)));
        try {
            for (File folder : folders.keySet()) {
                factory.updated(
                        pid(folder),
                        FrameworkUtil.asDictionary(Map.of(
                                "felix.fileinstall.dir",
                                folder.getPath().replaceAll("[\\\\{}]", "\\\\$0"), // it expands ${...}
                                "felix.fileinstall.filter",
                                "(?i)[^.].*\\.jar",
                                "felix.fileinstall.subdir.mode",
                                "skip",
                                "felix.fileinstall.poll",
                                LOOK_MILLIS,
                                "felix.fileinstall.noInitialDelay",
                                true,
                                "felix.fileinstall.disableNio2",
                                true,
                                "felix.fileinstall.tmpdir",
                                context.getDataFile("fileinstall"))));
            }
        } catch (ConfigurationException | RuntimeException e) {
            close();
            throw new BundleException(e.toString(), e);
        }
    }

    @Override
    public boolean canHandle(File jar) {
        return folders.containsKey(jar.getParentFile());
    }

    @Override
    public void install(File jar) {
        listener.accept(asNamed(jar), true);
    }

    @Override
    public void update(File jar) {
        install(jar);
    }

    @Override
    public void uninstall(File jar) {
        listener.accept(asNamed(jar), false);
    }

    @Override
    public void close() {
        folders.keySet().forEach(folder -> factory.deleted(pid(folder)));
        claim.unregister();
    }

    private Path asNamed(File jar) {
        return requireNonNull(folders.get(jar.getParentFile())).resolve(jar.getName());
    }

    private static String pid(File folder) {
        return "dev.weft~" + folder;
    }

    private static ManagedServiceFactory start(BundleContext context) throws BundleException {
        Bundle fileInstall = FrameworkUtil.getBundle(ArtifactInstaller.class);
        fileInstall.start(Bundle.START_TRANSIENT);
        return Stream.of(fileInstall.getRegisteredServices())
                .filter(service -> FILE_INSTALL.equals(service.getProperty(Constants.SERVICE_PID)))
                .map(service -> (ManagedServiceFactory) context.getService(service))
                .findFirst()
                .orElseThrow(() -> new BundleException("File Install takes no configuration"));
    }
}
