package dev.weft.standalone;

import static java.util.stream.Collectors.joining;

import dev.weft.api.Registry;
import dev.weft.conformance.Lab;
import dev.weft.embed.Weft;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.wiring.BundleWiring;

/** A Weft of one test's own, with the view of it that a bundle inside has. */
final class Instance implements AutoCloseable {
    final Weft weft;
    final Registry registry;
    final BundleContext context;

    private final List<String> restarted = new CopyOnWriteArrayList<>();
    private final Map<String, Object> configuration = new HashMap<>();

    /** With the distribution's bundles, less these providers. */
    Instance(String... without) {
        weft = Weft.start(
                Platform.bundles(name -> Stream.of(without).noneMatch(left -> name.startsWith("weft-" + left + "-"))));
        registry = weft.registry();
        context = FrameworkUtil.getBundle(registry.getClass()).getBundleContext();
        context.addBundleListener((SynchronousBundleListener) event -> {
            if (event.getType() == BundleEvent.STOPPING) {
                restarted.add(event.getBundle().getSymbolicName() + ":"
                        + event.getBundle().getVersion());
            }
        });
    }

    /** With no hooks, and no providers but shm and tcp, less these, so that a test need not change when the distribution grows. */
    static Instance basic(String... without) {
        return new Instance(Stream.concat(
                        Stream.of(
                                "udp",
                                "libfabric",
                                "ucx",
                                "rxm",
                                "rxd",
                                "link",
                                "coll",
                                "noop",
                                "perf",
                                "profile",
                                "trace",
                                "debug"),
                        Stream.of(without))
                .toArray(String[]::new));
    }

    /** Sets a parameter through Config Admin, and waits until the registry has taken it in. */
    Instance set(String name, Object value) throws Exception {
        configuration.put(name, value);
        Configurations.update(context, "dev.weft", configuration);
        await(() -> registry.parameters().stream()
                .anyMatch(each -> each.name().equals(name) && each.value().equals(value.toString())));
        return this;
    }

    Lab lab(String provider) {
        return new Lab(registry, () -> Platform.defaults(provider));
    }

    /** The versions of a provider, with those that are hidden in brackets. */
    String versions(String provider) {
        return registry.installed().stream()
                .filter(each -> each.name().equals(provider))
                .map(each -> each.hiddenBecause() == null ? each.version() : "(" + each.version() + ")")
                .collect(joining(" "));
    }

    /** The one that was installed last. */
    Bundle bundle(String symbolicName) {
        return Stream.of(context.getBundles())
                .filter(each -> symbolicName.equals(each.getSymbolicName()))
                .toList()
                .getLast();
    }

    WeakReference<ClassLoader> loader(String symbolicName) {
        return new WeakReference<>(
                bundle(symbolicName).adapt(BundleWiring.class).getClassLoader());
    }

    /** Each bundle that was stopped so far, as {@code name:version}. */
    List<String> stopped() {
        return List.copyOf(restarted);
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }

    static void awaitCollected(Collection<WeakReference<ClassLoader>> loaders) throws InterruptedException {
        while (loaders.stream().anyMatch(loader -> !loader.refersTo(null))) {
            System.gc();
            Thread.sleep(50);
        }
    }

    @Override
    public void close() {
        weft.close();
    }
}
