package dev.weft.api;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One way to meet a program's hints ({@code fi_info}). Offers come from {@link Registry#offers}; later versions add
 * components.
 *
 * @param domain the interface or device, such as {@code eth0}
 * @param localAddress where endpoints will listen, or null if the provider picks a name
 */
public record Offer(
        String provider,
        String domain,
        EndpointType endpointType,
        Set<Capability> capabilities,
        Threading threading,
        Progress progress,
        @Nullable Address localAddress,
        Limits limits) {

    public Offer {
        capabilities = Set.copyOf(capabilities);
    }
}
