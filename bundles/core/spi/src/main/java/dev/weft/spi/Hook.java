package dev.weft.spi;

import dev.weft.api.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Watches the endpoints that it is put on. Its name usually starts with {@code ofi_hook_}. Any thread may call these
 * methods.
 */
@ConsumerType
public interface Hook extends Plugin {
    /** Called inside the endpoint's gate, between two of the program's calls. */
    Tap attach(Site site);

    /** What it has gathered, on the endpoints that it is on and was on. */
    default Report report() {
        return new Report(name(), List.of(), List.of());
    }

    /** Forgets what it has gathered. */
    default void reset() {}

    /** Writes what it has recorded. */
    default void save(Path file) throws IOException {
        throw new UnsupportedOperationException("the hook " + name() + " records nothing to save");
    }
}
