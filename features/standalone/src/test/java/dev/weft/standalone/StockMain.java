package dev.weft.standalone;

import dev.weft.api.Hints;
import dev.weft.api.Registry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.framework.namespace.HostNamespace;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * Installs the distribution in the framework on the class path. With no arguments it prints where each fragment has
 * attached; otherwise it starts the bundles, and prints why each provider named is refused.
 */
final class StockMain {
    private StockMain() {}

    public static void main(String[] providers) throws Exception {
        Framework framework = ServiceLoader.load(FrameworkFactory.class)
                .findFirst()
                .orElseThrow()
                .newFramework(configuration());
        framework.start();
        try {
            report(framework, providers);
        } finally {
            framework.stop();
            framework.waitForStop(0);
        }
    }

    private static void report(Framework framework, String[] providers) throws Exception {
        BundleContext context = framework.getBundleContext();
        List<Bundle> bundles = new ArrayList<>();
        try (Stream<Path> jars = Files.list(Path.of(System.getProperty("weft.bundles")))) {
            for (Path jar : jars.sorted().toList()) {
                bundles.add(context.installBundle(jar.toUri().toString()));
            }
        }
        framework.adapt(FrameworkWiring.class).resolveBundles(bundles);
        for (Bundle bundle : bundles) {
            BundleWiring wiring = bundle.adapt(BundleWiring.class);
            if (bundle.getHeaders().get(Constants.FRAGMENT_HOST) == null) {
                if (providers.length > 0) {
                    bundle.start();
                } else if (wiring == null && bundle.getSymbolicName().startsWith("dev.weft")) {
                    System.out.println(bundle + " is not resolved");
                }
            } else if (wiring != null && providers.length == 0) {
                for (BundleWire wire : wiring.getRequiredWires(HostNamespace.HOST_NAMESPACE)) {
                    System.out.println(bundle.getSymbolicName() + " in "
                            + wire.getProvider().getSymbolicName());
                }
            }
        }
        for (String provider : providers) {
            while (context.getServiceReference(Registry.class) == null) {
                Thread.sleep(10);
            }
            context.getService(context.getServiceReference(Registry.class))
                    .explain(Hints.builder()
                            .provider(provider)
                            .localHost("127.0.0.1")
                            .build())
                    .refusals()
                    .forEach(System.out::println);
        }
    }

    private static Map<String, String> configuration() throws Exception {
        Path api = Path.of(Registry.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (JarFile jar = new JarFile(api.toFile())) {
            Map<String, String> configuration = new HashMap<>(Map.of(
                    Constants.FRAMEWORK_STORAGE,
                    System.getProperty("storage"),
                    Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                    jar.getManifest().getMainAttributes().getValue(Constants.EXPORT_PACKAGE),
                    "felix.fileinstall.dir",
                    System.getProperty("storage") + "/load",
                    "felix.fileinstall.noInitialDelay",
                    "true"));
            configuration.compute(Constants.FRAMEWORK_PROCESSOR, (_, _) -> System.getProperty("processor"));
            return configuration;
        }
    }
}
