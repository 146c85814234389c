package dev.weft.registry.deploy;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.registry.catalog.Origin;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;

/**
 * Makes the bundles from provider folders agree with the jars in them. A jar that fails is reported once and changes
 * nothing; it is tried again with each change, since that may be what it lacked.
 */
final class FolderSync {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    private final Deployer deployer;

    /** The jars that failed, and the state that each was in. */
    private final Map<Path, String> failed = new HashMap<>();

    /** The same for those that were installed. One that a program has uninstalled stays out until it changes. */
    private final Map<Path, String> installed = new HashMap<>();

    private final Set<Path> distrusted = new HashSet<>();

    FolderSync(Deployer deployer) {
        this.deployer = deployer;
    }

    /** Whether a jar that others could write to no longer is so. */
    boolean hasGainedTrust() {
        return distrusted.stream().anyMatch(jar -> Trust.objectionTo(jar) == null);
    }

    /**
     * @param jars in the order of finding
     * @param stays whether the bundle of a jar that is not among them is to stay all the same
     */
    void sync(List<Path> jars, Predicate<Path> stays) {
        synchronized (deployer) {
            Map<Path, Bundle> current = new HashMap<>();
            for (Bundle bundle : deployer.bundles()) {
                Origin origin = Origin.of(bundle);
                if (origin.watched() && bundle.getState() != Bundle.STARTING) {
                    current.put(requireNonNull(origin.file()), bundle);
                }
            }
            failed.keySet().retainAll(jars);
            installed.keySet().retainAll(jars);
            distrusted.clear();
            List<Bundle> gone = current.entrySet().stream()
                    .filter(each -> !jars.contains(each.getKey()) && !stays.test(each.getKey()))
                    .map(Map.Entry::getValue)
                    .toList();
            new Round(current, gone).run(jars);
        }
    }

    private void report(Path jar, FabricException failure) {
        String stamp = Origin.stampOf(jar);
        if (!stamp.equals(failed.put(jar, stamp)) && !deployer.isStopping()) {
            LOG.log(Level.WARNING, failure.getMessage());
        }
    }

    private final class Round {
        private final Map<Path, Bundle> current;
        private final List<Bundle> gone;
        private final Map<Path, Bundle> staged = new LinkedHashMap<>();
        private final Map<Bundle, Bundle> successors = new HashMap<>();

        Round(Map<Path, Bundle> current, List<Bundle> gone) {
            this.current = current;
            this.gone = gone;
        }

        void run(List<Path> jars) {
            jars.stream().filter(this::isNew).forEach(this::stage);
            // A host gets its fragments only as it starts, and shares none: so when one changes, all are replaced.
            for (int count = -1; count != staged.size(); ) {
                count = staged.size();
                jars.stream()
                        .filter(jar -> !staged.containsKey(jar) && belongsWithStaged(current.get(jar)))
                        .forEach(this::stage);
            }
            staged.forEach(this::start);
            deployer.retire(successors);
            deployer.remove(gone);
        }

        private boolean isNew(Path jar) {
            Bundle bundle = current.get(jar);
            return bundle == null
                    ? !Origin.stampOf(jar).equals(installed.get(jar))
                    : !Origin.of(bundle).isCurrent(jar);
        }

        private boolean belongsWithStaged(@Nullable Bundle bundle) {
            return bundle != null
                    && staged.values().stream()
                            .anyMatch(each -> deployer.hostsFor(each).contains(bundle)
                                    || deployer.hostsFor(bundle).contains(each));
        }

        /** A jar updates the one whose file it replaces, or one of its bundle's name that goes as it comes. */
        private void stage(Path jar) {
            String objection = Trust.objectionTo(jar);
            if (objection != null) {
                distrusted.add(jar);
                report(jar, Deployer.failure(jar, objection, null));
                return;
            }
            BiPredicate<Bundle, String> isPredecessor = (old, name) ->
                    old.equals(current.get(jar)) || (gone.contains(old) && name.equals(old.getSymbolicName()));
            try {
                Bundle bundle = deployer.stage(jar, true, isPredecessor);
                staged.put(jar, bundle);
                current.values().stream()
                        .filter(old -> isPredecessor.test(old, bundle.getSymbolicName()))
                        .forEach(old -> successors.putIfAbsent(old, bundle));
            } catch (FabricException e) {
                report(jar, e);
            }
        }

        private void start(Path jar, Bundle bundle) {
            try {
                deployer.start(bundle, successors);
                failed.remove(jar);
                installed.put(jar, requireNonNull(Origin.of(bundle).stamp()));
            } catch (FabricException e) {
                List<Bundle> undone = staged.values().stream()
                        .filter(each -> each.equals(bundle)
                                || (successors.containsValue(each)
                                        && deployer.hostsFor(each).contains(bundle)))
                        .toList();
                successors.values().removeAll(undone);
                deployer.remove(undone);
                report(jar, e);
            }
        }
    }
}
