package dev.weft.job.select;

import dev.weft.api.AddressVectorType;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.Guarantee;
import dev.weft.api.Limit;
import dev.weft.api.MessageOrder;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import java.util.Collections;
import java.util.Set;

/** What a capability set switches on or off. {@code MPIR_CVAR_CH4_OFI_ENABLE_} and the name overrides it. */
public enum Feature {
    AV_TABLE,
    SCALABLE_ENDPOINTS,
    SHARED_CONTEXTS,
    MR_VIRT_ADDRESS,
    MR_ALLOCATED,
    MR_PROV_KEY,
    TAGGED,
    AM,
    RMA,
    ATOMICS,
    DATA_AUTO_PROGRESS,
    CONTROL_AUTO_PROGRESS,
    PT2PT_NOPACK;

    static final Set<MessageOrder> ATOMIC_ORDER = Set.of(
            MessageOrder.ATOMIC_READ_AFTER_READ,
            MessageOrder.ATOMIC_READ_AFTER_WRITE,
            MessageOrder.ATOMIC_WRITE_AFTER_READ,
            MessageOrder.ATOMIC_WRITE_AFTER_WRITE);

    String variable() {
        return Tuning.PREFIX + "ENABLE_" + name();
    }

    /** What hints must name to get it. */
    Set<Capability> capabilities() {
        return switch (this) {
            case SCALABLE_ENDPOINTS -> Set.of(Capability.NAMED_RECEIVE_CONTEXT);
            case TAGGED -> Set.of(Capability.TAGGED, Capability.DIRECTED_RECEIVE, Capability.REMOTE_DATA);
            case AM -> Set.of(Capability.MESSAGE, Capability.MULTI_RECEIVE);
            case RMA -> Set.of(Capability.RMA);
            case ATOMICS -> Set.of(Capability.ATOMIC);
            default -> Set.of();
        };
    }

    /** What the job relies on when it uses the feature, and a provider on a C library may lack. */
    private Set<Guarantee> guarantees() {
        return switch (this) {
            case TAGGED ->
                Set.of(
                        Guarantee.PEEKS,
                        Guarantee.WILDCARDS,
                        Guarantee.WIDE_TAGS,
                        Guarantee.CANCELLING,
                        Guarantee.PASSING);
            case RMA -> Set.of(Guarantee.ANY_MEMORY_AS_REGION);
            case ATOMICS -> Set.of(Guarantee.ALL_ATOMICS);
            default -> Set.of();
        };
    }

    boolean isIn(Offer offer) {
        Attributes attributes = offer.attributes();
        return offer.capabilities().containsAll(capabilities())
                && Collections.disjoint(attributes.withdrawn(), guarantees())
                && switch (this) {
                    case AV_TABLE -> attributes.addressVectorType() != AddressVectorType.MAP;
                    case SCALABLE_ENDPOINTS -> offer.limits().get(Limit.MOST_TRANSMIT_CONTEXTS) > 1;
                    case TAGGED -> offer.limits().get(Limit.DATA_SIZE) >= Integer.BYTES;
                    case ATOMICS -> attributes.transmit().messageOrder().containsAll(ATOMIC_ORDER);
                    case DATA_AUTO_PROGRESS -> offer.progress() == Progress.AUTOMATIC;
                    case CONTROL_AUTO_PROGRESS -> attributes.controlProgress() != Progress.MANUAL;
                    case PT2PT_NOPACK -> offer.limits().get(Limit.TRANSMIT_VECTORS) > 1;
                    default -> true;
                };
    }

    /** Whether a provider without it is passed over. The others have a fallback. */
    boolean isRequired() {
        return this != AV_TABLE && this != PT2PT_NOPACK;
    }
}
