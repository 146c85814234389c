package dev.weft.registry.negotiation;

import static dev.weft.api.RegistrationMode.ALLOCATED;
import static dev.weft.api.RegistrationMode.BASIC;
import static dev.weft.api.RegistrationMode.LOCAL;
import static dev.weft.api.RegistrationMode.PROVIDER_KEY;
import static dev.weft.api.RegistrationMode.RAW;
import static dev.weft.api.RegistrationMode.RMA_EVENT;
import static dev.weft.api.RegistrationMode.SCALABLE;
import static dev.weft.api.RegistrationMode.VIRTUAL_ADDRESS;

import dev.weft.api.ApiVersion;
import dev.weft.api.Attributes;
import dev.weft.api.Mode;
import dev.weft.api.RegistrationMode;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * The duties about memory regions that a program has under an offer. Before API 1.5 it could choose only between {@code
 * BASIC} and {@code SCALABLE}, and local registration was a {@link Mode}. Either name asks for those rules still.
 *
 * @param modes what the offer's modes gain
 * @param agreed whether the program has accepted them all
 */
record Registrations(Set<RegistrationMode> granted, Set<Mode> modes, boolean agreed) {
    static final ApiVersion FIRST_WITH_BITS = new ApiVersion(1, 5);

    private static final Set<RegistrationMode> OLD_NAMES = EnumSet.of(BASIC, SCALABLE);
    private static final Set<RegistrationMode> PART_OF_BASIC = EnumSet.of(VIRTUAL_ADDRESS, ALLOCATED, PROVIDER_KEY);
    private static final Set<RegistrationMode> FOR_TARGETS = EnumSet.of(RAW, VIRTUAL_ADDRESS, PROVIDER_KEY, RMA_EVENT);

    static Registrations negotiate(Attributes offered, Attributes asked, ApiVersion api) {
        Set<RegistrationMode> accepted = asked.registrationModes();
        Set<RegistrationMode> duties = Sets.without(offered.registrationModes(), OLD_NAMES);
        boolean old = api.isBefore(FIRST_WITH_BITS);
        if (old || !Collections.disjoint(accepted, OLD_NAMES)) {
            boolean sayable = !old || (accepted.size() <= 1 && OLD_NAMES.containsAll(accepted));
            Registrations outcome =
                    byOldRules(duties, offered.registrationModes().contains(BASIC), accepted);
            return new Registrations(outcome.granted, outcome.modes, sayable && outcome.agreed);
        }
        if (!duties.isEmpty() && Collections.disjoint(Capabilities.grant(offered, asked), Capabilities.AS_TARGET)) {
            duties = duties.contains(LOCAL) ? Sets.without(duties, FOR_TARGETS) : Set.of();
        }
        return new Registrations(duties, Set.of(), accepted.containsAll(duties));
    }

    private static Registrations byOldRules(
            Set<RegistrationMode> duties, boolean hasBasic, Set<RegistrationMode> accepted) {
        boolean scalable = Collections.disjoint(duties, PART_OF_BASIC) && !accepted.contains(BASIC);
        boolean basic = hasBasic && !accepted.contains(SCALABLE);
        boolean localAsMode = duties.contains(LOCAL) && !accepted.contains(LOCAL);
        Set<RegistrationMode> others =
                Sets.without(Sets.without(duties, PART_OF_BASIC), localAsMode ? Set.of(LOCAL) : Set.of());
        return new Registrations(
                Sets.either(others, Set.of(scalable ? SCALABLE : BASIC)),
                localAsMode ? Set.of(Mode.LOCAL_REGISTRATION) : Set.of(),
                (scalable || basic) && accepted.containsAll(others));
    }
}
