package dev.weft.rxd;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.api.MessageOrder;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Layer;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** The {@code ofi_rxd} layer: reliable endpoints over any provider of datagrams. */
@Component
public final class RxdLayer implements Layer {
    static final String NAME = "ofi_rxd";

    private static final Parameter<Long> TIMEOUT = new Parameter<>(
            "ofi_rxd.timeoutMillis",
            ParameterType.wholeNumber(100, 999_999_999_999L),
            "60000",
            "How long a peer may be silent while something waits for it. A C peer under manual progress answers only when it polls.");

    /** As in C, whose packets must have the same size. */
    private static final int LONGEST_PACKET = 4096;

    private static final int SHORTEST_PACKET = 256;

    /** What C allows for the header of an atomic. */
    private static final int ATOMIC_HEADER = 120;

    /** A read's bytes are taken as they are sent, so a later write can overtake it. */
    private static final Attributes ATTRIBUTES = EngineAttributes.of(
            EndpointType.RELIABLE_DATAGRAM,
            "RXD",
            AddressFormat.IP,
            Set.of(
                    MessageOrder.SEND_AFTER_SEND,
                    MessageOrder.SEND_AFTER_WRITE,
                    MessageOrder.READ_AFTER_WRITE,
                    MessageOrder.WRITE_AFTER_WRITE,
                    MessageOrder.RMA_READ_AFTER_WRITE,
                    MessageOrder.RMA_WRITE_AFTER_WRITE,
                    MessageOrder.ATOMIC_READ_AFTER_READ,
                    MessageOrder.ATOMIC_READ_AFTER_WRITE,
                    MessageOrder.ATOMIC_WRITE_AFTER_READ,
                    MessageOrder.ATOMIC_WRITE_AFTER_WRITE),
            Capability.TAGGED,
            Capability.REMOTE_DATA,
            Capability.RMA,
            Capability.ATOMIC);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(TIMEOUT);
    }

    @Override
    public Attributes gives(Settings settings) {
        return withPacketsOf(LONGEST_PACKET);
    }

    @Override
    public Attributes needs(Attributes asked, Settings settings) {
        return Attributes.builder()
                .endpointType(EndpointType.DATAGRAM)
                .capabilities(Set.of(Capability.MESSAGE, Capability.SOURCE, Capability.UNKNOWN_SOURCE))
                .limit(Limit.MESSAGE_SIZE, SHORTEST_PACKET)
                .build();
    }

    @Override
    public Attributes givesOver(Attributes core, Settings settings) {
        return withPacketsOf(packetSize(core.limits()));
    }

    @Override
    public EndpointDriver openEndpoint(EndpointContext context, EndpointSource core) {
        int packetSize =
                packetSize(requireNonNull(context.offer().core(), "core").limits());
        Duration patience = Duration.ofMillis(context.settings().get(TIMEOUT));
        return new Engine(context, sink -> new RxdTransport(context, core, sink, packetSize, patience));
    }

    /** Packets are injected. A size cannot be asked for that, since the core would then give just so much. */
    private static int packetSize(Limits core) {
        if (core.injectSize() < SHORTEST_PACKET) {
            throw new FabricException(ErrorCode.NO_MATCH, "its core injects fewer than " + SHORTEST_PACKET + " bytes");
        }
        return (int) Math.min(LONGEST_PACKET, Math.min(core.get(Limit.MESSAGE_SIZE), core.injectSize()));
    }

    /** An atomic is one packet, which may hold compared values beside its operands. */
    private static Attributes withPacketsOf(int size) {
        return ATTRIBUTES.toBuilder()
                .limit(Limit.PROTOCOL_VERSION, Wire.VERSION)
                .limit(Limit.ATOMIC_SIZE, (size - ATOMIC_HEADER) / 2 & -Long.BYTES)
                .build();
    }
}
