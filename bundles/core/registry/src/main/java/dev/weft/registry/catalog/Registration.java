package dev.weft.registry.catalog;

import dev.weft.api.ApiVersion;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.ProviderKind;
import dev.weft.spi.CollectiveProvider;
import dev.weft.spi.Hook;
import dev.weft.spi.Layer;
import dev.weft.spi.Parameter;
import dev.weft.spi.Plugin;
import dev.weft.spi.Provider;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;

/**
 * What the registry has learnt of one service.
 *
 * @param id that of the service
 * @param plugin null if it was refused
 * @param refusal why it cannot be used, or null if it can
 */
public record Registration(
        long id,
        String name,
        Version version,
        ProviderKind kind,
        Origin origin,
        ApiVersion apiVersion,
        boolean welcomesLayers,
        List<Parameter<?>> parameters,
        @Nullable Plugin plugin,
        @Nullable String refusal) {

    static final String UTILITY_PREFIX = "ofi_";

    private static final String OFFLOAD_PREFIX = "off_";
    private static final ApiVersion OLDEST = new ApiVersion(1, 3);
    private static final Pattern NAME = Pattern.compile("[\\w.-]{1,64}");

    /** Asks the plugin what it is. */
    public static Registration of(long id, Plugin plugin, Version version, Origin origin) {
        String name = plugin.name().toLowerCase(Locale.ROOT);
        ProviderKind kind = plugin instanceof Hook ? ProviderKind.HOOK : kindOf(name);
        ApiVersion api = plugin.apiVersion();
        if (!NAME.matcher(name).matches()) {
            throw new FabricException(ErrorCode.INVALID, "its name is not 1 to 64 letters, digits and _.-");
        } else if (api.isBefore(OLDEST)) {
            return refused(
                    id,
                    name,
                    version,
                    kind,
                    origin,
                    "it follows API " + api + ", and the oldest that works is " + OLDEST);
        } else if (plugin instanceof Layer && kind == ProviderKind.CORE) {
            return refused(
                    id,
                    name,
                    version,
                    kind,
                    origin,
                    "a layer's name must start with " + UTILITY_PREFIX + " or " + OFFLOAD_PREFIX);
        } else if (plugin instanceof CollectiveProvider && kind != ProviderKind.OFFLOAD) {
            return refused(
                    id,
                    name,
                    version,
                    kind,
                    origin,
                    "the name of a provider of collectives must start with " + OFFLOAD_PREFIX);
        }
        boolean welcomesLayers = kind == ProviderKind.CORE && plugin instanceof Provider core && core.welcomesLayers();
        return new Registration(
                id, name, version, kind, origin, api, welcomesLayers, List.copyOf(plugin.parameters()), plugin, null);
    }

    public static Registration refused(
            long id, String name, Version version, ProviderKind kind, Origin origin, String reason) {
        return new Registration(id, name, version, kind, origin, OLDEST, false, List.of(), null, reason);
    }

    /** The kind of anything but a hook. */
    public static ProviderKind kindOf(String name) {
        if (name.startsWith(UTILITY_PREFIX)) {
            return ProviderKind.UTILITY;
        }
        return name.startsWith(OFFLOAD_PREFIX) ? ProviderKind.OFFLOAD : ProviderKind.CORE;
    }

    @Override
    public String toString() {
        return name + " " + version;
    }
}
