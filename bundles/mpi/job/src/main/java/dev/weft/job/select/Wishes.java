package dev.weft.job.select;

import dev.weft.api.AddressVectorType;
import dev.weft.api.ApiVersion;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Hints;
import dev.weft.api.MessageOrder;
import dev.weft.api.Mode;
import dev.weft.api.Offer;
import dev.weft.api.Place;
import dev.weft.api.Progress;
import dev.weft.api.RegistrationMode;
import dev.weft.api.ResourceManagement;
import dev.weft.api.Threading;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds hints. */
final class Wishes {
    /** MPI lets a program send any number of messages before their receives. The engine still keeps to a share of the heap. */
    private static final long UNEXPECTED_BYTES = 1L << 30;

    private static final Set<Mode> MODES =
            Set.of(Mode.CONTEXT, Mode.CONTEXT2, Mode.ASYNC_VECTORS, Mode.DATA_USES_RECEIVE);
    private static final Map<Feature, RegistrationMode> DUTIES = Map.of(
            Feature.MR_VIRT_ADDRESS, RegistrationMode.VIRTUAL_ADDRESS,
            Feature.MR_ALLOCATED, RegistrationMode.ALLOCATED,
            Feature.MR_PROV_KEY, RegistrationMode.PROVIDER_KEY);

    private Wishes() {}

    /** For a look at all that providers can do. */
    static Hints survey(@Nullable String provider, Place source, ApiVersion api) {
        Set<RegistrationMode> duties = CapabilitySet.hasOldRegistration(api) ? Set.of() : Set.copyOf(DUTIES.values());
        return Hints.builder()
                .provider(provider)
                .source(source)
                .apiVersion(api)
                .threading(null)
                .progress(null)
                .attributes(each -> each.modes(MODES).registrationModes(duties))
                .build();
    }

    /** For the surveyed offer, as the set will use it. The job's own locks make calls take turns. Delivery is not asked
     * for as an operation flag: writes have it anyway, and every send would wait for it. */
    static Hints of(CapabilitySet set, Offer surveyed, String provider, Place source, ApiVersion api) {
        Set<Capability> capabilities = EnumSet.of(Capability.SOURCE);
        set.features().forEach(feature -> capabilities.addAll(feature.capabilities()));
        Set<MessageOrder> order = EnumSet.of(MessageOrder.SEND_AFTER_SEND);
        if (set.has(Feature.ATOMICS)) {
            order.addAll(Feature.ATOMIC_ORDER);
        }

        boolean table = set.has(Feature.AV_TABLE) && Feature.AV_TABLE.isIn(surveyed);
        return Hints.builder()
                .provider(provider)
                .domain(surveyed.domain())
                .source(source)
                .apiVersion(api)
                .threading(Threading.DOMAIN)
                .progress(progress(set.has(Feature.DATA_AUTO_PROGRESS)))
                .unexpectedBytes(UNEXPECTED_BYTES)
                .attributes(each -> each.capabilities(capabilities)
                        .modes(MODES)
                        .addressFormat(surveyed.attributes().addressFormat())
                        .controlProgress(progress(set.has(Feature.CONTROL_AUTO_PROGRESS)))
                        .resourceManagement(ResourceManagement.ENABLED)
                        .addressVectorType(table ? AddressVectorType.TABLE : AddressVectorType.MAP)
                        .registrationModes(duties(set, api))
                        .transmit(ContextAttributes.NONE
                                .withMessageOrder(order)
                                .withShared(set.has(Feature.SHARED_CONTEXTS))))
                .build();
    }

    private static Set<RegistrationMode> duties(CapabilitySet set, ApiVersion api) {
        if (CapabilitySet.hasOldRegistration(api)) {
            return Set.of(set.has(Feature.MR_VIRT_ADDRESS) ? RegistrationMode.BASIC : RegistrationMode.SCALABLE);
        }
        return set.features().stream()
                .filter(DUTIES::containsKey)
                .map(DUTIES::get)
                .collect(Collectors.toSet());
    }

    private static Progress progress(boolean automatic) {
        return automatic ? Progress.AUTOMATIC : Progress.MANUAL;
    }
}
