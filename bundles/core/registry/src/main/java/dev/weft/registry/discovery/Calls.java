package dev.weft.registry.discovery;

import dev.weft.api.FabricException;
import java.util.function.Supplier;

/** The way into a plugin's code, which may throw or hang. */
public interface Calls {
    /** Makes a call, or throws {@link FabricException} with the reason if the plugin with this id failed or is not to be waited for. */
    <T> T into(long plugin, Supplier<T> call);
}
