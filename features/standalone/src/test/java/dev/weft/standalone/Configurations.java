package dev.weft.standalone;

import java.util.Dictionary;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** Config Admin, whose types only bundles can see. */
final class Configurations {
    private Configurations() {}

    static void update(BundleContext context, String pid, Map<String, Object> values) throws Exception {
        Object admin =
                context.getService(context.getAllServiceReferences("org.osgi.service.cm.ConfigurationAdmin", null)[0]);
        Object stored = admin.getClass()
                .getMethod("getConfiguration", String.class, String.class)
                .invoke(admin, pid, "?");
        stored.getClass().getMethod("update", Dictionary.class).invoke(stored, FrameworkUtil.asDictionary(values));
    }
}
