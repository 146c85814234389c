package dev.weft.registry.negotiation;

import static dev.weft.api.Capability.ATOMIC;
import static dev.weft.api.Capability.COLLECTIVE;
import static dev.weft.api.Capability.DEVICE_MEMORY;
import static dev.weft.api.Capability.LOCAL_PEERS;
import static dev.weft.api.Capability.MESSAGE;
import static dev.weft.api.Capability.MULTICAST;
import static dev.weft.api.Capability.PRIMARY;
import static dev.weft.api.Capability.READ;
import static dev.weft.api.Capability.RECEIVE;
import static dev.weft.api.Capability.REMOTE_PEERS;
import static dev.weft.api.Capability.REMOTE_READ;
import static dev.weft.api.Capability.REMOTE_WRITE;
import static dev.weft.api.Capability.RMA;
import static dev.weft.api.Capability.SEND;
import static dev.weft.api.Capability.TAGGED;
import static dev.weft.api.Capability.WRITE;

import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Which of a provider's capabilities an offer has. */
final class Capabilities {
    static final Set<Capability> REACH = EnumSet.of(LOCAL_PEERS, REMOTE_PEERS);
    static final Set<Capability> AS_TARGET = EnumSet.of(REMOTE_READ, REMOTE_WRITE);

    private static final Set<Capability> MESSAGES = EnumSet.of(MESSAGE, TAGGED, MULTICAST, COLLECTIVE);
    private static final Set<Capability> MESSAGE_DIRECTIONS = EnumSet.of(SEND, RECEIVE);
    private static final Set<Capability> ONE_SIDED = EnumSet.of(RMA, ATOMIC);
    private static final Set<Capability> ONE_SIDED_DIRECTIONS = EnumSet.of(READ, WRITE, REMOTE_READ, REMOTE_WRITE);

    private Capabilities() {}

    /** Every secondary one, and of each other group those that were asked for or, if none was, all. */
    static Set<Capability> grant(Set<Capability> offered, Set<Capability> asked) {
        Set<Capability> granted = EnumSet.noneOf(Capability.class);
        granted.addAll(offered);
        for (Set<Capability> group : List.of(PRIMARY, MESSAGE_DIRECTIONS, ONE_SIDED_DIRECTIONS)) {
            if (!Collections.disjoint(asked, group)) {
                granted.removeAll(Sets.without(group, asked));
            }
        }
        if (Collections.disjoint(asked, MESSAGES) && Collections.disjoint(asked, ONE_SIDED)) {
            granted.addAll(
                    Sets.both(offered, Sets.either(MESSAGES, ONE_SIDED))); // hints that name no operation want all
        }
        if (Collections.disjoint(granted, MESSAGES)) {
            granted.removeAll(Sets.without(MESSAGE_DIRECTIONS, asked));
        }
        if (Collections.disjoint(granted, ONE_SIDED)) {
            granted.removeAll(Sets.without(ONE_SIDED_DIRECTIONS, asked));
        }
        granted.remove(DEVICE_MEMORY);
        return granted;
    }

    /** Those of a whole endpoint, which must cover what was asked of its parts. */
    static Set<Capability> grant(Attributes offered, Attributes asked) {
        return grant(offered.capabilities(), asked.capabilities().isEmpty() ? Set.of() : everyAsked(asked));
    }

    static Set<Capability> everyAsked(Attributes asked) {
        return Sets.either(
                Sets.either(asked.capabilities(), asked.domainCapabilities()),
                Sets.either(asked.transmit().capabilities(), asked.receive().capabilities()));
    }

    /** What a context or domain offers: what it lists itself or else, of the whole's, those in its {@code scope}. */
    static Set<Capability> ofPart(Set<Capability> listed, Set<Capability> whole, Set<Capability> scope) {
        return Sets.orElse(listed, Sets.both(whole, scope));
    }
}
