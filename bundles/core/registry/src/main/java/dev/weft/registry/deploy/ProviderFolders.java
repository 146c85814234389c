package dev.weft.registry.deploy;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.Log;
import dev.weft.spi.Threads;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/** Keeps the jars of {@code FI_PROVIDER_PATH} installed. Felix File Install is started only if there are such folders. */
public final class ProviderFolders implements AutoCloseable {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    /** File Install reports jars one by one, but a bundle and its fragments are best installed together. */
    private static final long GATHER_MILLIS = 10;

    private final BundleContext context;
    private final FolderSync sync;
    private final Set<Path> jars = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService background =
            Executors.newSingleThreadScheduledExecutor(Threads.named("weft-folders"));
    private final AtomicBoolean syncDue = new AtomicBoolean();
    private List<Path> folders = List.of();
    private @Nullable FileInstallWatch watch;

    public ProviderFolders(BundleContext context, Deployer deployer) {
        this.context = context;
        sync = new FolderSync(deployer);
    }

    /** Switches to these folders. What they hold is installed when this returns. */
    public synchronized void follow(List<Path> wanted) {
        if (!wanted.equals(folders)) {
            stopWatching();
            folders = wanted;
            jars.clear();
            if (!folders.isEmpty()) {
                startWatching();
            }
        }
        syncNow();
    }

    /** Leaves the bundles installed; the next start finds them. */
    @Override
    public synchronized void close() {
        stopWatching();
        background.shutdownNow();
    }

    private void startWatching() {
        folders.forEach(ProviderFolders::reportIfUnsafe);
        try {
            watch = new FileInstallWatch(context, folders, this::changed);
        } catch (BundleException | IOException | NoClassDefFoundError e) {
            LOG.log(
                    Level.WARNING,
                    "cannot watch {0}, which needs Felix File Install and Config Admin: {1}",
                    folders,
                    e.toString());
        }
    }

    private void stopWatching() {
        if (watch != null) {
            watch.close();
            watch = null;
        }
    }

    private void changed(Path jar, boolean present) {
        if (present) {
            jars.add(jar);
        } else {
            jars.remove(jar);
        }
        if (!syncDue.getAndSet(true)) {
            var _ = background.schedule(this::syncInBackground, GATHER_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void syncInBackground() {
        try {
            if (syncDue.get() && !background.isShutdown()) {
                syncNow();
            }
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "cannot follow the provider folders", e);
        }
    }

    /** Within a folder the last name comes first, as in C. */
    private void syncNow() {
        syncDue.set(false);
        Comparator<Path> found = Comparator.comparingInt((Path jar) -> folders.indexOf(jar.getParent()))
                .thenComparing(Comparator.reverseOrder());
        sync.sync(jars.stream().sorted(found).toList());
    }

    private static void reportIfUnsafe(Path folder) {
        try {
            Trust.check(folder);
            if (!Files.isDirectory(folder)) {
                throw new FabricException(ErrorCode.INVALID, "it is no folder");
            }
        } catch (FabricException e) {
            LOG.log(Level.WARNING, "the provider folder {0} is refused: {1}", folder, e.getMessage());
        }
    }
}
