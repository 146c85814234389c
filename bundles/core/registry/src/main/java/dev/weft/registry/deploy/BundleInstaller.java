package dev.weft.registry.deploy;

import dev.weft.api.Installer;
import dev.weft.api.Spelling;
import dev.weft.registry.catalog.Origin;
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

/** What programs install and remove: each call works whole, or changes nothing. */
public final class BundleInstaller implements Installer {
    private final Deployer deployer;
    private final Departures departures;

    public BundleInstaller(Deployer deployer, Departures departures) {
        this.deployer = deployer;
        this.departures = departures;
    }

    @Override
    public void install(List<Path> jars) {
        synchronized (deployer) {
            List<Path> present = deployer.bundles().stream()
                    .flatMap(each -> Stream.ofNullable(Origin.of(each).file()))
                    .toList();
            deploy(absolute(jars).stream().filter(jar -> !present.contains(jar)).toList(), (_, _) -> false);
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
            found = deployer.bundles().stream()
                    .filter(bundle -> isMeant(bundle, symbolicName.strip()))
                    .toList();
            if (found.isEmpty()) {
                List<String> names = deployer.bundles().stream()
                        .map(bundle -> bundle.getSymbolicName()
                                + (symbolicName.contains(":") ? ":" + bundle.getVersion() : ""))
                        .toList();
                throw new IllegalArgumentException(
                        "no bundle is named " + symbolicName + Spelling.suggestion(symbolicName, names));
            }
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
                Bundle bundle = deployer.stage(jar, null, isPredecessor);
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

    private static boolean isMeant(Bundle bundle, String name) {
        return name.equals(bundle.getSymbolicName())
                || name.equals(bundle.getSymbolicName() + ":" + bundle.getVersion());
    }

    private static List<Path> absolute(List<Path> jars) {
        return jars.stream()
                .map(jar -> jar.toAbsolutePath().normalize())
                .distinct()
                .toList();
    }
}
