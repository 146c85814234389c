package dev.weft.tcp;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Settings;
import java.time.Duration;
import java.util.List;

/** The parameters of the tcp provider. */
final class TcpParameters {
    private static final int FIRST_UNPRIVILEGED_PORT = 1024;
    private static final int LAST_PORT = 0xFFFF;

    static final Parameter<NameFilter> INTERFACES = new Parameter<>(
            "tcp.iface",
            ParameterType.NAMES,
            "",
            "The interfaces to offer, such as eth0 or ^docker0. Hints that name a local host overrule it.");

    static final Parameter<Long> LOW_PORT = new Parameter<>(
            "tcp.portLowRange",
            ParameterType.wholeNumber(0, LAST_PORT),
            "0",
            "The lowest port to listen on when hints name none. 0 means 1024 if there is a highest, else any.");

    static final Parameter<Long> HIGH_PORT = new Parameter<>(
            "tcp.portHighRange",
            ParameterType.wholeNumber(0, LAST_PORT),
            "0",
            "The highest port to listen on when hints name none. 0 means 65535 if there is a lowest, else any.");

    static final Parameter<Long> CONNECT_TIMEOUT = new Parameter<>(
            "tcp.connectTimeoutSeconds",
            ParameterType.wholeNumber(1, 999_999_999),
            "30",
            "How long a peer may take to answer. One under manual progress answers only when it polls.");

    static final List<Parameter<?>> ALL = List.of(INTERFACES, LOW_PORT, HIGH_PORT, CONNECT_TIMEOUT);

    private TcpParameters() {}

    /**
     * The ticks that a handshake may take. They pass only while this side makes progress, so a side that computes does
     * not blame its peer.
     */
    static long patience(Settings settings) {
        return Duration.ofSeconds(settings.get(CONNECT_TIMEOUT)).dividedBy(Scheduler.TICK);
    }

    static PortRange ports(Settings settings) {
        int low = settings.get(LOW_PORT).intValue();
        int high = settings.get(HIGH_PORT).intValue();
        if (high == 0) {
            return new PortRange(low, low == 0 ? 0 : LAST_PORT);
        }
        if (low > high) {
            throw new FabricException(
                    ErrorCode.INVALID,
                    settings.cite(LOW_PORT) + " must be at most " + settings.cite(HIGH_PORT) + ", which is " + high
                            + ", not " + low);
        }
        return new PortRange(low == 0 ? Math.min(FIRST_UNPRIVILEGED_PORT, high) : low, high);
    }
}
