package dev.weft.registry.deploy;

import java.util.Collection;
import org.osgi.framework.Bundle;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/** Keeps the bundles that are about to go out of new wirings, both as exporters and as fragments. */
record Shunning(Collection<Bundle> going) implements ResolverHook {
    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        boolean fromGoing = going.contains(requirement.getRevision().getBundle());
        candidates.removeIf(
                candidate -> fromGoing != going.contains(candidate.getRevision().getBundle()));
    }

    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> rivals) {
        rivals.removeIf(rival -> going.contains(rival.getRevision().getBundle()));
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void end() {}
}
