package dev.weft.spi;

import dev.weft.api.ApiVersion;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A {@link Provider}, {@link Layer} or {@link Hook}. Register it as an OSGi service under that interface; its version
 * is that of its bundle.
 *
 * <p>Endpoints may outlive the service and even the bundle, as they do after an update. So free what
 * endpoints share when the last one closes, and not when the component is deactivated.
 */
@ConsumerType
public interface Plugin {
    /** Letters, digits and {@code _.-}. That of a utility starts with {@code ofi_}, and of an offload with {@code off_}. */
    String name();

    /** The newest version whose rules it follows. One before 1.3 is refused. */
    default ApiVersion apiVersion() {
        return ApiVersion.CURRENT;
    }

    /** The parameters that it reads. */
    default List<Parameter<?>> parameters() {
        return List.of();
    }

    /**
     * Called when the service goes while endpoints are open. The registry loads all the bundle's classes for them; this
     * is the last chance to read anything else from it, such as a native library.
     */
    default void leaving() {}
}
