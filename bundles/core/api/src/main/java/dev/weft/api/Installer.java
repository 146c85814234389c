package dev.weft.api;

import java.nio.file.Path;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Adds and removes bundles while the program runs. It is an OSGi service, and any thread may use it. No bundle that
 * stays is restarted. Jars are copied, so their files may change afterwards.
 */
@ProviderType
public interface Installer {
    /**
     * Installs and starts bundles. Give a bundle and its fragments in one call, since a running bundle takes on none. A
     * file that is installed already, and has not changed since, is skipped.
     *
     * @throws FabricException if one of them cannot start, or its provider is refused; nothing has changed then
     */
    void install(List<Path> jars);

    /**
     * Installs bundles, and then removes the others of the same symbolic names. Endpoints that are open stay on the old
     * version until they are closed, and new ones get the new.
     *
     * @throws FabricException as {@link #install} does, and if a provider that can be used now could not be afterwards
     */
    void update(List<Path> jars);

    /**
     * Uninstalls the bundles with this symbolic name or provider, such as {@code dev.weft.shm} or {@code shm}, or only the one version that
     * {@code dev.weft.shm:1.2.0} names, and their fragments. Their endpoints work on until nothing is outstanding, for
     * at most {@code FI_DRAIN_MILLIS}; this returns when they have ended.
     *
     * @throws IllegalArgumentException if there is no such bundle, or the registry itself needs it
     */
    void uninstall(String symbolicName);
}
