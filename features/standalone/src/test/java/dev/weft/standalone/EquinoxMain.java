package dev.weft.standalone;

import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** Starts these jars in the framework on the class path, with the echo bundle set up. Each line of input names one to uninstall. */
final class EquinoxMain {
    private EquinoxMain() {}

    public static void main(String[] jars) throws Exception {
        Framework framework = ServiceLoader.load(FrameworkFactory.class)
                .findFirst()
                .orElseThrow()
                .newFramework(Map.of(Constants.FRAMEWORK_STORAGE, System.getProperty("storage")));
        framework.start();
        BundleContext context = framework.getBundleContext();
        for (String jar : jars) {
            context.installBundle(Path.of(jar).toUri().toString());
        }
        for (Bundle bundle : context.getBundles()) {
            if (bundle.getHeaders().get(Constants.FRAGMENT_HOST) == null) {
                bundle.start();
            }
        }
        Configurations.update(
                context, "com.example.echo", Map.of("port", Integer.getInteger("port"), "secret", EchoTraffic.SECRET));
        System.out.println(framework.getSymbolicName() + " has started");
        for (String name; (name = IO.readln()) != null; ) {
            for (WeakReference<ClassLoader> loader = uninstall(framework, name);
                    !loader.refersTo(null);
                    Thread.sleep(100)) {
                System.gc();
            }
            System.out.println(name + " is collected");
        }
        framework.stop();
        framework.waitForStop(0);
    }

    private static WeakReference<ClassLoader> uninstall(Framework framework, String name) throws BundleException {
        Bundle bundle = Stream.of(framework.getBundleContext().getBundles())
                .filter(each -> name.equals(each.getSymbolicName()))
                .findFirst()
                .orElseThrow();
        WeakReference<ClassLoader> loader =
                new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader());
        bundle.uninstall();
        framework.adapt(FrameworkWiring.class).refreshBundles(null);
        return loader;
    }
}
