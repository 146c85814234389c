package dev.weft.registry.negotiation;

import static dev.weft.api.AddressFormat.INFINIBAND;
import static dev.weft.api.AddressFormat.IP;
import static dev.weft.api.AddressFormat.IPV4;
import static dev.weft.api.AddressFormat.IPV6;
import static dev.weft.api.AddressFormat.SOCKET;

import dev.weft.api.AddressFormat;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which address formats serve which. */
final class AddressFormats {
    private AddressFormats() {}

    static boolean serves(@Nullable AddressFormat offered, @Nullable AddressFormat asked) {
        return offered == null || asked == null || !Collections.disjoint(spoken(offered), accepted(asked));
    }

    /** The more exact of two that agree. */
    static @Nullable AddressFormat grant(@Nullable AddressFormat offered, @Nullable AddressFormat asked) {
        return offered == null || (asked != null && accepted(asked).size() == 1) ? asked : offered;
    }

    private static Set<AddressFormat> spoken(AddressFormat offered) {
        return switch (offered) {
            case SOCKET, IP -> Set.of(IPV4, IPV6);
            case INFINIBAND -> Set.of(IPV4, IPV6, INFINIBAND);
            default -> Set.of(offered);
        };
    }

    private static Set<AddressFormat> accepted(AddressFormat asked) {
        return switch (asked) {
            case SOCKET -> Set.of(IPV4, IPV6, INFINIBAND);
            case IP -> Set.of(IPV4, IPV6);
            default -> Set.of(asked);
        };
    }
}
