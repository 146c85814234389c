package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.job.Job;
import java.lang.ref.WeakReference;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.FrameworkWiring;

/** The job's jar as a bundle. */
@Timeout(60)
class JobBundleIT {
    @Test
    void bundleStartsAJobOnItsPublishedComponentsAndLeavesNothingBehind() throws Exception {
        try (Instance instance = new Instance()) {
            Instance.awaitCollected(List.of(runAndUninstall(instance)));
        }
    }

    private static WeakReference<ClassLoader> runAndUninstall(Instance instance) throws Exception {
        Bundle bundle = instance.context.installBundle(
                Job.class.getProtectionDomain().getCodeSource().getLocation().toString());
        bundle.start();
        assertThat(bundle.getBundleContext().getServiceReferences("dev.weft.job.TransportComponent", null))
                .hasSize(2);
        ServiceReference<?> reference = bundle.getBundleContext().getServiceReference("dev.weft.job.Jobs");
        Object job = bundle.loadClass("dev.weft.job.Jobs")
                .getMethod("start", boolean.class)
                .invoke(bundle.getBundleContext().getService(reference), false);
        Class<?> type = bundle.loadClass("dev.weft.job.Job");
        assertThat(type.getMethod("size").invoke(job)).isEqualTo(1);
        type.getMethod("finish").invoke(job);
        WeakReference<ClassLoader> loader = instance.loader("dev.weft.job");
        bundle.uninstall();
        instance.context.getBundle(0).adapt(FrameworkWiring.class).refreshBundles(List.of(bundle));
        return loader;
    }
}
