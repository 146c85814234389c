package dev.weft.libfabric;

import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.api.MessageOrder;
import dev.weft.api.Offer;
import dev.weft.api.OperationFlag;
import dev.weft.engine.EngineAttributes;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Between the library's attributes and Weft's. No duty is passed on to the program, since the bridge meets them all. */
final class Translation {
    private static final Map<Capability, Long> BITS = Map.ofEntries(
            Map.entry(Capability.MESSAGE, Fi.MSG),
            Map.entry(Capability.TAGGED, Fi.TAGGED),
            Map.entry(Capability.RMA, Fi.RMA),
            Map.entry(Capability.ATOMIC, Fi.ATOMIC),
            Map.entry(Capability.READ, Fi.READ),
            Map.entry(Capability.WRITE, Fi.WRITE),
            Map.entry(Capability.REMOTE_READ, Fi.REMOTE_READ),
            Map.entry(Capability.REMOTE_WRITE, Fi.REMOTE_WRITE),
            Map.entry(Capability.SOURCE, Fi.SOURCE),
            Map.entry(Capability.DIRECTED_RECEIVE, Fi.DIRECTED_RECV),
            Map.entry(Capability.NAMED_RECEIVE_CONTEXT, Fi.NAMED_RX_CTX),
            Map.entry(Capability.LOCAL_PEERS, Fi.LOCAL_COMM),
            Map.entry(Capability.REMOTE_PEERS, Fi.REMOTE_COMM));
    private static final Map<Integer, AddressFormat> FORMATS = Map.of(
            Fi.SOCKADDR_IN, AddressFormat.IPV4,
            Fi.SOCKADDR_IN6, AddressFormat.IPV6,
            Fi.SOCKADDR_IB, AddressFormat.INFINIBAND,
            Fi.ADDR_STR, AddressFormat.TEXT,
            Fi.ADDR_PSMX2, AddressFormat.PSMX2,
            Fi.ADDR_PSMX3, AddressFormat.PSMX3,
            Fi.ADDR_IB_UD, AddressFormat.INFINIBAND_DATAGRAM,
            Fi.ADDR_EFA, AddressFormat.EFA,
            Fi.ADDR_OPX, AddressFormat.OPX,
            Fi.ADDR_CXI, AddressFormat.CXI);
    private static final long ONE_SIDED = Fi.RMA | Fi.ATOMIC | Fi.READ | Fi.WRITE | Fi.REMOTE_READ | Fi.REMOTE_WRITE;

    /** The library says these only of an open endpoint. They are what its socket providers and the RDMA CM allow. */
    private static final int TCP_CONNECTION_DATA = 256;

    private static final int RDMA_CONNECTION_DATA = 56;

    /** The library reports its own bound for each type and operation, and that is checked too. */
    private static final int MOST_ATOMIC_BYTES = 1024;

    private Translation() {}

    /** Weft's reliable datagrams have both kinds of message, and all its reliable messages are matched in order. */
    static boolean isUsable(Info info) {
        return info.has(Fi.MSG)
                && switch (info.type()) {
                    case Fi.EP_RDM -> info.ordered() && info.has(Fi.TAGGED);
                    case Fi.EP_MSG -> info.ordered();
                    default -> info.type() == Fi.EP_DGRAM;
                };
    }

    /** A layer exposes any buffer and matches for itself, so it gets untagged messages only. */
    static Attributes attributes(Info info, boolean forLayers) {
        long bits = Defects.soundCapabilities(info) & ~(forLayers ? ONE_SIDED | Fi.TAGGED : 0);
        bits &= ~((bits & (Fi.RMA | Fi.ATOMIC)) == 0 ? ONE_SIDED : 0);
        bits &= ~(info.type() == Fi.EP_MSG ? Fi.SOURCE | Fi.DIRECTED_RECV | Fi.NAMED_RX_CTX : 0);
        bits &= ~(info.contexts() == 1 || forLayers ? Fi.NAMED_RX_CTX : 0);
        bits |= info.sharesMemory() ? Fi.LOCAL_COMM : 0;
        Set<Capability> capabilities = EnumSet.of(Capability.SEND, Capability.RECEIVE, Capability.FENCE);
        for (Map.Entry<Capability, Long> each : BITS.entrySet()) {
            if ((bits & each.getValue()) != 0) {
                capabilities.add(each.getKey());
            }
        }
        // In Weft a write with data uses up no receive.
        boolean data = Defects.carriesData(info) && ((info.modes() & Fi.RX_CQ_DATA) == 0 || (bits & Fi.RMA) == 0);
        if (data) {
            capabilities.add(Capability.REMOTE_DATA);
        }
        Attributes engine = EngineAttributes.of(
                info.endpointType(),
                info.protocolName(),
                AddressFormat.TEXT,
                info.ordered() ? Set.of(MessageOrder.SEND_AFTER_SEND) : Set.of());
        return engine.toBuilder()
                .capabilities(capabilities)
                .withdrawn(Defects.withdrawn(info))
                .addressFormat(FORMATS.get(info.format()))
                .transmit(engine.transmit().withShared(false))
                .receive(engine.receive().withShared(false).withOperationFlags(Set.of(OperationFlag.COMPLETION)))
                .limits(limits(info, engine.limits(), bits).with(Limit.DATA_SIZE, data ? info.dataSize() : 0))
                .build();
    }

    /** What to ask of the library for an offer. Directions are left to the handles, which refuse what was not asked for. */
    static long capabilities(Offer offer, Info info) {
        long bits = Fi.MSG | (info.type() == Fi.EP_RDM ? Fi.TAGGED | Fi.DIRECTED_RECV : 0);
        for (Capability each : offer.capabilities()) {
            bits |= BITS.getOrDefault(each, 0L);
        }
        return bits & Defects.soundCapabilities(info) & ~(Fi.LOCAL_COMM | Fi.REMOTE_COMM);
    }

    private static Limits limits(Info info, Limits engine, long bits) {
        Limits limits = engine.with(Limit.MESSAGE_SIZE, info.messageSize())
                .with(Limit.INJECT_SIZE, Math.min(engine.injectSize(), info.messageSize()))
                .with(Limit.RECEIVES, info.receives())
                .with(Limit.PROTOCOL_VERSION, Integer.toUnsignedLong(info.protocolVersion()))
                .with(Limit.UNEXPECTED_BYTES, 0); // the library holds them, by rules of its own
        if (info.type() == Fi.EP_MSG) {
            limits = limits.with(
                    Limit.CONNECTION_DATA_SIZE,
                    info.protocol() == Fi.PROTO_SOCK_TCP ? TCP_CONNECTION_DATA : RDMA_CONNECTION_DATA);
        }
        if ((bits & Fi.NAMED_RX_CTX) != 0) {
            limits = limits.with(Limit.MOST_TRANSMIT_CONTEXTS, info.contexts())
                    .with(Limit.MOST_RECEIVE_CONTEXTS, info.contexts());
        }
        if ((bits & ONE_SIDED) != 0) {
            limits = limits.with(Limit.KEY_SIZE, info.keySize())
                    .with(Limit.RMA_VECTORS, 1)
                    .with(Limit.REGION_VECTORS, 1);
        }
        return (bits & Fi.ATOMIC) == 0
                ? limits
                : limits.with(
                        Limit.ATOMIC_SIZE,
                        Math.clamp(info.injectSize() / 2 & -Long.BYTES, Long.BYTES, MOST_ATOMIC_BYTES));
    }
}
