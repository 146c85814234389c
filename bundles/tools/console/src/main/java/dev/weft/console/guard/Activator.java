package dev.weft.console.guard;

import java.util.HexFormat;
import java.util.Map;
import org.apache.felix.webconsole.spi.SecurityProvider;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.servlet.whiteboard.Preprocessor;

/** Guards the server if {@code weft console} started it. Somebody else's Web Console keeps its own login. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
public final class Activator implements BundleActivator {
    /** The framework property with the digest, in hexadecimal. */
    private static final String LOGIN = "dev.weft.console.login";

    @Override
    public void start(BundleContext context) {
        String login = context.getProperty(LOGIN);
        if (login == null) {
            return;
        }
        // Jetty only logs that it could not listen, and the user would take the password to whoever has the port.
        if (context.getServiceReference("org.osgi.service.servlet.runtime.HttpServiceRuntime") == null) {
            throw new IllegalStateException(
                    "cannot listen on port " + context.getProperty("org.osgi.service.http.port"));
        }
        context.registerService(
                new String[] {Preprocessor.class.getName(), SecurityProvider.class.getName()},
                new Guard(HexFormat.of().parseHex(login)),
                FrameworkUtil.asDictionary(Map.of(SecurityProvider.PROPERTY_ID, "dev.weft.console")));
    }

    @Override
    public void stop(BundleContext context) {}
}
