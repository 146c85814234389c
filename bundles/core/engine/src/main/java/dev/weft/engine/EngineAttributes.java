package dev.weft.engine;

import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.EndpointType;
import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.api.MessageOrder;
import dev.weft.api.OperationFlag;
import dev.weft.api.Progress;
import dev.weft.api.RegistrationMode;
import dev.weft.api.ResourceManagement;
import dev.weft.api.Threading;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What an endpoint of the {@link Engine} can do, for a provider to make its offers from. */
public final class EngineAttributes {
    private static final Limits LIMITS = Limits.NONE
            .with(Limit.INJECT_SIZE, 4096)
            .with(Limit.SENDS_PER_PEER, 1024)
            .with(Limit.RECEIVES, 65_536)
            .with(Limit.UNEXPECTED_BYTES, Long.MAX_VALUE)
            .with(Limit.MESSAGE_SIZE, Long.MAX_VALUE)
            .with(Limit.DATA_SIZE, Long.BYTES)
            .with(Limit.PROTOCOL_VERSION, 1)
            .with(Limit.TRANSMIT_VECTORS, 64)
            .with(Limit.RECEIVE_VECTORS, 64)
            .with(Limit.TRANSMIT_CONTEXTS, 1)
            .with(Limit.RECEIVE_CONTEXTS, 1)
            .with(Limit.MOST_TRANSMIT_CONTEXTS, 1)
            .with(Limit.MOST_RECEIVE_CONTEXTS, 1)
            .with(Limit.COUNTERS, Integer.MAX_VALUE);

    private EngineAttributes() {}

    /**
     * The attributes of an endpoint over a transport. The provider adjusts the limits that its transport sets.
     *
     * @param order what the transport promises
     * @param carried what it adds to untagged messages, such as {@code TAGGED}, {@code REMOTE_DATA}, {@code RMA}, {@code
     *     ATOMIC} and the reach of peers. A reliable one must also acknowledge.
     */
    public static Attributes of(
            EndpointType type, String protocol, AddressFormat format, Set<MessageOrder> order, Capability... carried) {
        Set<Capability> capabilities = EnumSet.of(
                Capability.MESSAGE, Capability.SEND, Capability.RECEIVE, Capability.MULTI_RECEIVE, Capability.FENCE);
        capabilities.addAll(List.of(carried));
        if (type != EndpointType.CONNECTED) {
            capabilities.addAll(List.of(Capability.SOURCE, Capability.UNKNOWN_SOURCE, Capability.DIRECTED_RECEIVE));
        }
        Limits limits = capabilities.contains(Capability.REMOTE_DATA) ? LIMITS : LIMITS.with(Limit.DATA_SIZE, 0);
        boolean oneSided = capabilities.contains(Capability.RMA) || capabilities.contains(Capability.ATOMIC);
        if (oneSided) {
            capabilities.addAll(List.of(
                    Capability.READ,
                    Capability.WRITE,
                    Capability.REMOTE_READ,
                    Capability.REMOTE_WRITE,
                    Capability.RMA_EVENT));
            limits = limits.with(Limit.KEY_SIZE, Long.BYTES)
                    .with(Limit.RMA_VECTORS, 1)
                    .with(Limit.REGION_VECTORS, 1)
                    .with(Limit.ATOMIC_SIZE, capabilities.contains(Capability.ATOMIC) ? 4096 : 0);
        }
        Set<OperationFlag> flags =
                EnumSet.of(OperationFlag.COMPLETION, OperationFlag.INJECT_COMPLETE, OperationFlag.TRANSMIT_COMPLETE);
        if (type != EndpointType.DATAGRAM) {
            flags.add(OperationFlag.DELIVERY_COMPLETE);
        }
        ContextAttributes context =
                ContextAttributes.NONE.withMessageOrder(order).withShared(type == EndpointType.RELIABLE_DATAGRAM);
        return Attributes.builder()
                .capabilities(capabilities)
                .addressFormat(format)
                .endpointType(type)
                .protocol(protocol)
                .threading(Threading.SAFE)
                .progress(Progress.AUTOMATIC)
                .resourceManagement(
                        type == EndpointType.DATAGRAM ? ResourceManagement.DISABLED : ResourceManagement.ENABLED)
                .registrationModes(oneSided ? Set.of(RegistrationMode.BASIC) : Set.of())
                .transmit(context.withOperationFlags(flags))
                .receive(context.withOperationFlags(Set.of(OperationFlag.COMPLETION, OperationFlag.MULTI_RECEIVE)))
                .limits(limits)
                .build();
    }

    /** The same for tagged messages in order, with completion data, to any number of peers. */
    public static Attributes reliable(String protocol, AddressFormat format, Capability... more) {
        Capability[] carried = Stream.concat(Stream.of(Capability.TAGGED, Capability.REMOTE_DATA), Stream.of(more))
                .toArray(Capability[]::new);
        return of(EndpointType.RELIABLE_DATAGRAM, protocol, format, Set.of(MessageOrder.SEND_AFTER_SEND), carried);
    }
}
