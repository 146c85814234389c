package dev.weft.registry.deploy;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.registry.catalog.Origin;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private final Map<Path, String> reported = new HashMap<>();

    FolderSync(Deployer deployer) {
        this.deployer = deployer;
    }

    /** @param jars in the order of finding */
    void sync(List<Path> jars) {
        synchronized (deployer) {
            Map<Path, Bundle> current = new HashMap<>();
            for (Bundle bundle : deployer.bundles()) {
                Origin origin = Origin.of(bundle);
                if (origin.stamp() != null) {
                    current.put(requireNonNull(origin.file()), bundle);
                }
            }
            reported.keySet().retainAll(jars);
            Map<Path, Bundle> staged = new LinkedHashMap<>();
            jars.stream().filter(jar -> !isCurrent(jar, current.get(jar))).forEach(jar -> stage(jar, current, staged));
            // A host gets its fragments only as it starts, and shares none: so when one changes, all are replaced.
            for (int count = -1; count != staged.size(); ) {
                count = staged.size();
                jars.stream()
                        .filter(jar -> current.containsKey(jar) && !staged.containsKey(jar))
                        .filter(jar -> staged.values().stream()
                                .anyMatch(each -> belongTogether(each, requireNonNull(current.get(jar)))))
                        .forEach(jar -> stage(jar, current, staged));
            }
            start(staged, current);
            current.keySet().removeAll(jars);
            deployer.remove(current.values());
        }
    }

    private void stage(Path jar, Map<Path, Bundle> current, Map<Path, Bundle> staged) {
        try {
            Trust.check(requireNonNull(jar.getParent()));
            Trust.check(jar);
            staged.put(jar, deployer.stage(jar, stamp(jar), (bundle, _) -> bundle.equals(current.get(jar))));
        } catch (FabricException e) {
            report(jar, e.code() == ErrorCode.ACCESS ? Deployer.failure(jar, e.getMessage(), null) : e);
        }
    }

    private void start(Map<Path, Bundle> staged, Map<Path, Bundle> current) {
        Map<Bundle, Bundle> successors = new HashMap<>();
        staged.forEach(
                (jar, bundle) -> Optional.ofNullable(current.get(jar)).ifPresent(old -> successors.put(old, bundle)));
        staged.forEach((jar, bundle) -> {
            try {
                deployer.start(bundle, successors);
                reported.remove(jar);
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
        });
        deployer.retire(successors);
    }

    private boolean belongTogether(Bundle one, Bundle other) {
        return deployer.hostsFor(one).contains(other)
                || deployer.hostsFor(other).contains(one);
    }

    private void report(Path jar, FabricException failure) {
        if (!stamp(jar).equals(reported.put(jar, stamp(jar)))) {
            LOG.log(Level.WARNING, failure.getMessage());
        }
    }

    private static boolean isCurrent(Path jar, @Nullable Bundle bundle) {
        return bundle != null && stamp(jar).equals(Origin.of(bundle).stamp());
    }

    private static String stamp(Path jar) {
        return jar.toFile().length() + "-" + jar.toFile().lastModified();
    }
}
