package dev.weft.libfabric;

import dev.weft.engine.system.SystemLibrary;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import java.nio.file.Path;
import java.util.List;

/** The settings of the bridge. Those of the library's own providers are read by the library, from the environment. */
final class Parameters {
    static final Parameter<Path> LIBRARY = SystemLibrary.parameter("libfabric.library", Library.FILE);
    static final Parameter<Boolean> ALWAYS = new Parameter<>(
            "libfabric.always",
            ParameterType.BOOLEAN,
            "no",
            "Whether queries that name no provider load the library even on a host with no fabric hardware.");
    static final Parameter<NameFilter> INTERFACES = new Parameter<>(
            "libfabric.iface",
            ParameterType.NAMES,
            "",
            "For providers with IP addresses, the interfaces to offer. Hints that name a local host overrule it.");
    static final Parameter<Long> TIMEOUT = new Parameter<>(
            "libfabric.timeout",
            ParameterType.wholeNumber(1, 86_400),
            "30",
            "The seconds for which the library may refuse to start operations to a peer, before they fail.");
    static final List<Parameter<?>> ALL = List.of(LIBRARY, ALWAYS, INTERFACES, TIMEOUT);

    private Parameters() {}
}
