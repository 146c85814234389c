package dev.weft.registry.deploy;

import java.util.Collection;
import java.util.Set;
import org.osgi.framework.Bundle;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Keeps out of new wirings the bundles that are about to go, and the fragments that have a host already. Either would
 * tie two versions together, so that the classes of one could not be freed without restarting the other.
 */
record Shunning(Set<Bundle> going) implements ResolverHook {
    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        BundleRevision needy = requirement.getRevision();
        if (requirement.getNamespace().equals(BundleRevision.HOST_NAMESPACE)
                && (needy.getWiring() != null || going.contains(needy.getBundle()))) {
            candidates.clear();
        }
        candidates.removeIf(this::isGoing);
    }

    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> rivals) {
        rivals.removeIf(this::isGoing);
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void end() {}

    private boolean isGoing(BundleCapability capability) {
        return going.contains(capability.getRevision().getBundle());
    }
}
