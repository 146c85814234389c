package dev.weft.rxm;

import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.EndpointType;
import dev.weft.api.Guarantee;
import dev.weft.api.Limit;
import dev.weft.api.MessageOrder;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Layer;
import dev.weft.spi.Parameter;
import dev.weft.spi.Settings;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** The {@code ofi_rxm} layer. Over a core without RMA it has none either, and long messages go in segments. */
@Component
public final class RxmLayer implements Layer {
    /** What is lost where a large message can only be sent in segments. */
    private static final Set<Guarantee> OF_RENDEZVOUS =
            Set.of(Guarantee.WAITING_AT_THE_SENDER, Guarantee.PASSING, Guarantee.FAILING_WITH_THE_BUFFER);

    static final String NAME = "ofi_rxm";

    /** Packets are served in order. They do not keep order with RMA, which the core serves. */
    private static final Set<MessageOrder> OF_PACKETS = Set.of(
            MessageOrder.SEND_AFTER_SEND,
            MessageOrder.ATOMIC_READ_AFTER_READ,
            MessageOrder.ATOMIC_READ_AFTER_WRITE,
            MessageOrder.ATOMIC_WRITE_AFTER_READ,
            MessageOrder.ATOMIC_WRITE_AFTER_WRITE);

    /** Each promise about RMA, and the wider one that implies it. */
    private static final Map<MessageOrder, MessageOrder> OF_RMA = Map.of(
            MessageOrder.RMA_READ_AFTER_READ, MessageOrder.READ_AFTER_READ,
            MessageOrder.RMA_READ_AFTER_WRITE, MessageOrder.READ_AFTER_WRITE,
            MessageOrder.RMA_WRITE_AFTER_READ, MessageOrder.WRITE_AFTER_READ,
            MessageOrder.RMA_WRITE_AFTER_WRITE, MessageOrder.WRITE_AFTER_WRITE);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return RxmParameters.ALL;
    }

    @Override
    public Attributes gives(Settings settings) {
        return attributes(true, OF_RMA.keySet());
    }

    /** It names no capability, and so gets all that the core has. */
    @Override
    public Attributes needs(Attributes asked, Settings settings) {
        ContextAttributes ordered = ContextAttributes.NONE.withMessageOrder(Set.of(MessageOrder.SEND_AFTER_SEND));
        return Attributes.builder()
                .endpointType(EndpointType.CONNECTED)
                .transmit(ordered)
                .receive(ordered)
                .limit(Limit.CONNECTION_DATA_SIZE, Greeting.REQUEST_SIZE)
                .limit(Limit.MESSAGE_SIZE, Header.SIZE + settings.get(RxmParameters.BUFFER_SIZE))
                .limit(Limit.UNEXPECTED_BYTES, 0) // what must wait is held once, by this layer's engine
                .build();
    }

    @Override
    public Attributes givesOver(Attributes core, Settings settings) {
        if (!hasRma(core)) {
            return attributes(false, Set.of());
        }
        Set<MessageOrder> promised = core.transmit().messageOrder();
        List<MessageOrder> kept = OF_RMA.keySet().stream()
                .filter(order -> promised.contains(order) || promised.contains(OF_RMA.get(order)))
                .toList();
        return attributes(true, kept).toBuilder()
                .limit(Limit.MESSAGE_SIZE, core.limits().get(Limit.MESSAGE_SIZE))
                .build();
    }

    @Override
    public EndpointDriver openEndpoint(EndpointContext context, EndpointSource core) {
        return new Engine(context, sink -> new RxmTransport(context, core, sink));
    }

    static boolean hasRma(Attributes core) {
        return core.capabilities().containsAll(List.of(Capability.RMA, Capability.REMOTE_DATA));
    }

    private static Attributes attributes(boolean rma, Collection<MessageOrder> ofRma) {
        Set<MessageOrder> order = EnumSet.copyOf(OF_PACKETS);
        order.addAll(ofRma);
        Set<Capability> carried = EnumSet.of(Capability.TAGGED, Capability.REMOTE_DATA, Capability.ATOMIC);
        if (rma) {
            carried.add(Capability.RMA);
        }
        return EngineAttributes.of(
                        EndpointType.RELIABLE_DATAGRAM,
                        "RXM",
                        AddressFormat.TEXT,
                        order,
                        carried.toArray(Capability[]::new))
                .toBuilder()
                .withdrawn(rma ? Set.of() : OF_RENDEZVOUS)
                .build();
    }
}
