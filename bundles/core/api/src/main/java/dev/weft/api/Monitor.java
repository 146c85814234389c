package dev.weft.api;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Shows the open endpoints, and puts hooks on them while they run. It is an OSGi service, and any thread may use it.
 *
 * {@snippet :
 * monitor.addHook("perf", HookTarget.provider("shm"));
 * monitor.reports().forEach(System.out::println);
 * }
 */
@ProviderType
public interface Monitor {
    /** The oldest first. */
    List<EndpointInfo> endpoints();

    /** The number by which {@link #endpoints} and {@link HookTarget#endpoint} know one. */
    long numberOf(Endpoint endpoint);

    /**
     * Puts a hook on the open and future endpoints of a target, outside those that are there. One that is not installed
     * yet attaches when it is. A change of {@code FI_HOOK} replaces what this and {@link #removeHook} have done.
     *
     * @param name with or without {@code ofi_hook_}
     * @throws IllegalArgumentException if the name is a provider's, or the target is an endpoint that is not open
     */
    void addHook(String name, HookTarget target);

    /**
     * Takes a hook off a target. When this returns the hook sees nothing more there, and keeps what it has gathered.
     *
     * @throws IllegalArgumentException if that hook has not been asked for, or the target is an endpoint that is not open
     */
    void removeHook(String name, HookTarget target);

    /** What has been asked for, spelled as in {@code FI_HOOK}: {@code perf}, {@code trace@shm} or {@code ^perf@7}. */
    List<String> hooks();

    /** What the installed hooks have gathered, leaving out those that have nothing to say. */
    List<Report> reports();

    /** Has every hook forget what it has gathered. */
    void reset();

    /**
     * Has a hook write what it has recorded, as {@code trace} does.
     *
     * @throws IllegalArgumentException if no such hook is installed
     * @throws UnsupportedOperationException if it records nothing
     */
    void save(String hook, Path file) throws IOException;
}
