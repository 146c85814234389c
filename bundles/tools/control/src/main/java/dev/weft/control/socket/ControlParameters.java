package dev.weft.control.socket;

import com.sun.security.auth.module.UnixSystem;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Settings;
import java.nio.file.Path;
import java.util.List;

/** The parameters of the socket and the beans. */
public final class ControlParameters {
    public static final Parameter<Boolean> SOCKET = new Parameter<>(
            "control.socket",
            ParameterType.BOOLEAN,
            "yes",
            "Whether weft ctl and weft top reach this process, through a socket that only its owner can open.");
    public static final Parameter<Path> DIRECTORY = new Parameter<>(
            "control.directory",
            ParameterType.PATH,
            "",
            "The folder of those sockets, which must be the user's alone. Without it, /tmp/weft-control-UID.");
    public static final Parameter<Boolean> JMX =
            new Parameter<>("control.jmx", ParameterType.BOOLEAN, "yes", "Whether status and stats are JMX beans too.");

    public static final List<Parameter<?>> ALL = List.of(SOCKET, DIRECTORY, JMX);

    private ControlParameters() {}

    /** The default depends on no variable and no property, since a service and a shell seldom agree on those. */
    public static Path directory(Settings settings) {
        Path named = settings.get(DIRECTORY);
        return named.toString().isEmpty()
                ? Path.of("/tmp", "weft-control-" + new UnixSystem().getUid())
                : named.toAbsolutePath().normalize();
    }
}
