package dev.weft.registry.deploy;

import dev.weft.api.Installer;
import dev.weft.api.Spelling;
import dev.weft.registry.catalog.Origin;
import dev.weft.registry.catalog.Pins;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.lifecycle.Departures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;

/** What programs install and remove: each call works whole, or changes nothing. */
public final class BundleInstaller implements Installer {
    private final Deployer deployer;
    private final Vetting vetting;
    private final Departures departures;

    public BundleInstaller(Deployer deployer, Vetting vetting, Departures departures) {
        this.vetting = vetting;
        this.deployer = deployer;
        this.departures = departures;
    }

    @Override
    public void install(List<Path> jars) {
        synchronized (deployer) {
            List<Origin> present = deployer.bundles().stream().map(Origin::of).toList();
            deploy(
                    absolute(jars).stream()
                            .filter(jar -> present.stream().noneMatch(each -> each.isCurrent(jar)))
                            .toList(),
                    (_, _) -> false);
        }
    }

    @Override
    public void update(List<Path> jars) {
        synchronized (deployer) {
            List<Bundle> before = deployer.bundles();
            deploy(absolute(jars), (bundle, name) -> before.contains(bundle) && name.equals(bundle.getSymbolicName()));
        }
    }

    @Override
    public void uninstall(String symbolicName) {
        List<Bundle> found;
        synchronized (deployer) {
            found = find(symbolicName.strip());
            found.forEach(vetting::checkReplaceable);
            deployer.remove(
                    Stream.concat(found.stream(), fragmentsLeftBy(found)).toList());
        }
        try {
            for (Bundle bundle : found) {
                departures.await(bundle);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void deploy(List<Path> jars, BiPredicate<Bundle, String> isPredecessor) {
        List<Bundle> added = new ArrayList<>();
        Map<Bundle, Bundle> successors = new HashMap<>();
        try {
            for (Path jar : jars) {
                Bundle bundle = deployer.stage(jar, false, isPredecessor);
                added.add(bundle);
                deployer.bundles().stream()
                        .filter(old -> isPredecessor.test(old, bundle.getSymbolicName()))
                        .forEach(old -> successors.put(old, bundle));
            }
            added.forEach(bundle -> deployer.start(bundle, successors));
        } catch (RuntimeException e) {
            deployer.remove(added);
            throw e;
        }
        List<Bundle> fragments = fragmentsLeftBy(successors.keySet())
                .filter(each -> !added.contains(each))
                .toList();
        deployer.retire(successors);
        deployer.remove(fragments);
    }

    /** The fragments of these bundles that no other bundle could be the host of. */
    private Stream<Bundle> fragmentsLeftBy(Collection<Bundle> going) {
        return deployer.bundles().stream().filter(fragment -> {
            List<Bundle> hosts = deployer.hostsFor(fragment);
            return !hosts.isEmpty() && going.containsAll(hosts);
        });
    }

    private List<Bundle> find(String text) {
        String name = text.replaceFirst(":.*", "");
        List<Bundle> named = deployer.bundles().stream()
                .filter(bundle -> namesOf(bundle).anyMatch(name::equalsIgnoreCase))
                .toList();
        if (named.isEmpty()) {
            List<String> names =
                    deployer.bundles().stream().flatMap(this::namesOf).toList();
            throw new IllegalArgumentException("no bundle is named " + name + Spelling.suggestion(name, names));
        } else if (name.equals(text)) {
            return named;
        }
        Version version = Pins.version(text.substring(name.length() + 1));
        List<Bundle> found = named.stream()
                .filter(bundle -> Pins.means(version, bundle.getVersion()))
                .toList();
        if (found.isEmpty()) {
            throw new IllegalArgumentException(name + " has no version " + version + ", but "
                    + named.stream().map(Bundle::getVersion).toList());
        }
        return found;
    }

    private Stream<String> namesOf(Bundle bundle) {
        return Stream.concat(
                Stream.ofNullable(bundle.getSymbolicName()),
                vetting.pluginsOf(bundle).stream().map(Registration::name));
    }

    private static List<Path> absolute(List<Path> jars) {
        return jars.stream()
                .map(jar -> jar.toAbsolutePath().normalize())
                .distinct()
                .toList();
    }
}
