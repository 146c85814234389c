package dev.weft.ucx;

import dev.weft.engine.system.SystemLibrary;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import java.nio.file.Path;
import java.util.List;

/** The provider's settings. */
final class UcxParameters {
    private static final ParameterType<String> TEXT = new ParameterType<>("a list in UCX's own syntax", text -> {
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException();
        }
        return text;
    });

    static final Parameter<Path> LIBRARY = SystemLibrary.parameter("ucx.library", UcxLibrary.FILE);

    static final Parameter<Boolean> PREFER = new Parameter<>(
            "ucx.prefer",
            ParameterType.BOOLEAN,
            "no",
            "Whether hints that name no provider get ucx too, ahead of shm and tcp.");

    static final Parameter<Long> INJECT_LIMIT = new Parameter<>(
            "ucx.injectLimit", ParameterType.wholeNumber(0, 65_536), "4096", "The most bytes of an inject.");

    static final Parameter<Path> CONFIG = new Parameter<>(
            "ucx.config", ParameterType.PATH, "", "A file of UCX's settings, with lines such as UCX_TLS=rc,sm.");

    static final Parameter<String> TRANSPORTS =
            new Parameter<>("ucx.tls", TEXT, "", "The transports that UCX may use, in place of UCX_TLS.");

    static final Parameter<String> DEVICES = new Parameter<>(
            "ucx.devices", TEXT, "", "The network devices that UCX may use, in place of UCX_NET_DEVICES.");

    static final Parameter<Boolean> NAME_SERVER = new Parameter<>(
            "ucx.nsEnable",
            ParameterType.BOOLEAN,
            "no",
            "Whether endpoints go by a host and a service, which a name server turns into UCX's address."
                    + " Hints that ask for socket addresses switch it on too.");

    static final Parameter<Long> NAME_SERVER_PORT = new Parameter<>(
            "ucx.nsPort",
            ParameterType.wholeNumber(1, 65_535),
            "12345",
            "The TCP port of each host's name server. All peers need the same.");

    static final Parameter<NameFilter> NAME_SERVER_INTERFACES = new Parameter<>(
            "ucx.nsIface",
            ParameterType.NAMES,
            "",
            "The interfaces to offer a name server on. Hints that name a local host overrule it.");

    static final Parameter<Long> CONNECT_TIMEOUT = new Parameter<>(
            "ucx.connectTimeoutSeconds",
            ParameterType.wholeNumber(1, 999_999_999),
            "30",
            "How long a peer may take to answer the first message.");

    static final List<Parameter<?>> ALL = List.of(
            LIBRARY,
            PREFER,
            INJECT_LIMIT,
            CONFIG,
            TRANSPORTS,
            DEVICES,
            NAME_SERVER,
            NAME_SERVER_PORT,
            NAME_SERVER_INTERFACES,
            CONNECT_TIMEOUT);

    private UcxParameters() {}
}
