package dev.weft.registry.negotiation;

import dev.weft.api.ApiVersion;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.api.Mode;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts what a provider can do down to hints that it meets, so that it need not pay for the rest. */
public final class Narrowing {
    /** The sizes that become exactly what was asked for. */
    private static final Set<Limit> ADJUSTABLE = EnumSet.of(
            Limit.INJECT_SIZE,
            Limit.SENDS_PER_PEER,
            Limit.TRANSMIT_VECTORS,
            Limit.RMA_VECTORS,
            Limit.RECEIVES,
            Limit.RECEIVE_VECTORS,
            Limit.TRANSMIT_CONTEXTS,
            Limit.RECEIVE_CONTEXTS);

    private Narrowing() {}

    public static Attributes narrow(Attributes offered, Attributes asked, ApiVersion api) {
        Set<Capability> capabilities = Capabilities.grant(offered, asked);
        Registrations registrations = Registrations.negotiate(offered, asked, api);
        Set<Mode> modes = Sets.either(offered.modes(), registrations.modes());
        return offered.toBuilder()
                .capabilities(capabilities)
                .modes(modes)
                .addressFormat(AddressFormats.grant(offered.addressFormat(), asked.addressFormat()))
                .threading(first(asked.threading(), offered.threading()))
                .progress(first(asked.progress(), offered.progress()))
                .controlProgress(first(
                        asked.controlProgress(),
                        first(offered.controlProgress(), first(asked.progress(), offered.progress()))))
                .addressVectorType(first(asked.addressVectorType(), offered.addressVectorType()))
                .registrationModes(registrations.granted())
                .domainCapabilities(
                        Capabilities.ofPart(offered.domainCapabilities(), capabilities, Capability.OF_DOMAIN))
                .transmit(context(
                        offered.transmit(), asked.transmit(), Sets.both(capabilities, Capability.OF_TRANSMIT), modes))
                .receive(context(
                        offered.receive(), asked.receive(), Sets.both(capabilities, Capability.OF_RECEIVE), modes))
                .limits(limits(offered.limits(), asked.limits()))
                .build();
    }

    static <T> @Nullable T first(@Nullable T preferred, @Nullable T otherwise) {
        return preferred != null ? preferred : otherwise;
    }

    private static ContextAttributes context(
            ContextAttributes offered, ContextAttributes asked, Set<Capability> granted, Set<Mode> modes) {
        Set<Capability> possible = Sets.both(granted, Sets.orElse(offered.capabilities(), granted));
        return offered.withCapabilities(Capabilities.grant(possible, asked.capabilities()))
                .withModes(Sets.orElse(offered.modes(), modes))
                .withOperationFlags(asked.operationFlags())
                .withShared(asked.shared());
    }

    private static Limits limits(Limits offered, Limits asked) {
        Map<Limit, Long> granted = new EnumMap<>(Limit.class);
        granted.putAll(offered.values());
        asked.values().forEach((limit, value) -> {
            if (value > 0 && ADJUSTABLE.contains(limit)) {
                granted.put(limit, value);
            }
        });
        long usual = Math.min(offered.unexpectedBytes(), Hints.DEFAULT_UNEXPECTED_BYTES);
        granted.put(Limit.UNEXPECTED_BYTES, asked.values().getOrDefault(Limit.UNEXPECTED_BYTES, usual));
        return new Limits(granted);
    }
}
