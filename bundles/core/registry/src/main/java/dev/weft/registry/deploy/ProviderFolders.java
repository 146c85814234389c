package dev.weft.registry.deploy;

import static java.util.Objects.requireNonNullElse;

import dev.weft.spi.Log;
import dev.weft.spi.Threads;
import java.io.File;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/** Keeps the jars of {@code FI_PROVIDER_PATH} installed. Felix File Install is started only if there are such folders. */
public final class ProviderFolders implements AutoCloseable {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    /** File Install reports jars one by one, and one that went sooner than one that came. These belong together. */
    private static final long GATHER_MILLIS = 10;

    private static final long GATHER_AFTER_REMOVAL_MILLIS = 3L * FileInstallWatch.LOOK_MILLIS;

    /** File Install does not see a folder go, become another, or change its permissions. */
    private static final long CHECK_MILLIS = 500;

    /** A folder as it is now: where it really is, unless there is an objection to it. */
    private record Folder(
            Path named, @Nullable File real, @Nullable String objection) {
        static Folder inspect(Path named) {
            String objection = Trust.objectionTo(named);
            try {
                return objection == null && Files.isDirectory(named)
                        ? new Folder(named, named.toRealPath().toFile(), null)
                        : new Folder(named, null, requireNonNullElse(objection, "it is no folder"));
            } catch (IOException e) {
                return new Folder(named, null, e.toString());
            }
        }
    }

    private final BundleContext context;
    private final FolderSync sync;
    private final Set<Path> jars = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService background =
            Executors.newSingleThreadScheduledExecutor(Threads.named("weft-folders"));
    private final AtomicBoolean syncDue = new AtomicBoolean();
    private List<Path> named = List.of();
    private List<Folder> folders = List.of();
    private @Nullable FileInstallWatch watch;
    private @Nullable Future<?> checking;

    public ProviderFolders(BundleContext context, Deployer deployer) {
        this.context = context;
        sync = new FolderSync(deployer);
    }

    /** Switches to these folders. What they hold is installed when this returns. */
    public synchronized void follow(List<Path> wanted) {
        named = wanted;
        if (checking == null && !named.isEmpty()) {
            checking = background.scheduleWithFixedDelay(
                    () -> inBackground(false), CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
        }
        rewatch();
        syncNow();
    }

    /** Leaves the bundles installed; the next start finds them. */
    @Override
    public synchronized void close() {
        stopWatching();
        background.shutdownNow();
    }

    /** Returns whether any folder has changed. */
    private boolean rewatch() {
        List<Folder> found = named.stream().map(Folder::inspect).toList();
        if (found.equals(folders)) {
            return false;
        }
        Map<File, Path> usable = new LinkedHashMap<>();
        for (Folder folder : found) {
            if (folder.real() != null) {
                usable.putIfAbsent(folder.real(), folder.named());
            } else if (!folders.contains(folder)) {
                LOG.log(
                        Level.WARNING,
                        "the provider folder {0} is not used until this changes: {1}",
                        folder.named(),
                        folder.objection());
            }
        }
        folders = found;
        stopWatching();
        jars.clear();
        try {
            watch = usable.isEmpty() ? null : new FileInstallWatch(context, usable, this::changed);
        } catch (BundleException | NoClassDefFoundError e) {
            LOG.log(
                    Level.WARNING,
                    "cannot watch {0}, which needs Felix File Install and Config Admin: {1}",
                    named,
                    e.toString());
        }
        return true;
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
            var _ = background.schedule(
                    () -> inBackground(true),
                    present ? GATHER_MILLIS : GATHER_AFTER_REMOVAL_MILLIS,
                    TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void inBackground(boolean reported) {
        try {
            if (!background.isShutdown() && (rewatch() || sync.hasGainedTrust() || (reported && syncDue.get()))) {
                syncNow();
            }
        } catch (RuntimeException e) {
            LOG.log(background.isShutdown() ? Level.DEBUG : Level.ERROR, "cannot follow the provider folders", e);
        }
    }

    /** Within a folder the last name comes first, as in C. What came from a folder before it was refused is sound. */
    private void syncNow() {
        syncDue.set(false);
        Comparator<Path> found = Comparator.comparingInt((Path jar) -> named.indexOf(jar.getParent()))
                .thenComparing(Comparator.reverseOrder());
        sync.sync(
                jars.stream().sorted(found).toList(),
                jar -> Files.exists(jar)
                        && folders.stream()
                                .anyMatch(folder ->
                                        folder.real() == null && folder.named().equals(jar.getParent())));
    }
}
