package dev.weft.spi;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Something with parameters that is no {@link Plugin}. Register it as an OSGi service under this interface, and the
 * registry lists and checks its parameters with all others.
 */
@ConsumerType
public interface Configurable {
    List<Parameter<?>> parameters();

    /** Called when the service comes, and each time the registry has taken in a change from Config Admin. */
    void configure(Settings settings);
}
