package dev.weft.registry.negotiation;

import dev.weft.api.ApiVersion;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.api.Offer;
import dev.weft.api.RegistrationMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds every attribute in which what a provider can do falls short of the hints. */
public final class Checks {
    private static final Map<Limit, Limit> CEILINGS = Map.of(
            Limit.TRANSMIT_CONTEXTS, Limit.MOST_TRANSMIT_CONTEXTS, Limit.RECEIVE_CONTEXTS, Limit.MOST_RECEIVE_CONTEXTS);

    /** Like a domain's capabilities and modes, these came with API 1.5, and an older program cannot mean them. */
    private static final Set<Limit> NEWER = Set.of(Limit.COUNTERS, Limit.REGION_VECTORS);

    private final List<Mismatch> found = new ArrayList<>();

    private Checks() {}

    public static List<Mismatch> mismatches(Offer offered, Hints hints, ApiVersion api) {
        Checks checks = new Checks();
        checks.unless(!api.isBefore(offered.apiVersion()), "API version", api, offered.apiVersion() + " and later");
        checks.found.addAll(mismatches(offered.attributes(), hints.attributes(), api));
        checks.sameName("fabric", hints.fabric(), offered.fabric());
        checks.sameName("domain", hints.domain(), offered.domain());
        return checks.found;
    }

    public static List<Mismatch> mismatches(Attributes offered, Attributes asked, ApiVersion api) {
        Checks checks = new Checks();
        checks.endpoint(offered, asked);
        checks.duties(offered, asked, api);
        checks.domain(offered, asked, api);
        checks.context("transmit", Attributes::transmit, Capability.OF_TRANSMIT, offered, asked);
        checks.context("receive", Attributes::receive, Capability.OF_RECEIVE, offered, asked);
        checks.limits(offered.limits(), asked.limits(), api);
        return checks.found;
    }

    /** No provider can give this, whatever it says: the handles take only buffers that the JVM can address. */
    public static boolean asksForDeviceMemory(Attributes asked) {
        return Capabilities.everyAsked(asked).contains(Capability.DEVICE_MEMORY);
    }

    private void endpoint(Attributes offered, Attributes asked) {
        same("endpoint type", asked.endpointType(), offered.endpointType());
        has("capabilities", asked.capabilities(), offered.capabilities());
        unless(
                AddressFormats.serves(offered.addressFormat(), asked.addressFormat()),
                "address format",
                asked.addressFormat(),
                offered.addressFormat());
        sameName("protocol", asked.protocol(), offered.protocol());
    }

    private void duties(Attributes offered, Attributes asked, ApiVersion api) {
        Registrations registrations = Registrations.negotiate(offered, asked, api);
        accepts("modes", asked.modes(), Sets.either(offered.modes(), registrations.modes()));
        unless(
                registrations.agreed(),
                "registration modes",
                asked.registrationModes(),
                Sets.orElse(offered.registrationModes(), Set.of(RegistrationMode.SCALABLE)));
    }

    private void domain(Attributes offered, Attributes asked, ApiVersion api) {
        ranks("threading", asked.threading(), offered.threading());
        ranks("progress", asked.progress(), offered.progress());
        ranks(
                "control progress",
                asked.controlProgress(),
                Narrowing.first(offered.controlProgress(), offered.progress()));
        ranks("resource management", asked.resourceManagement(), offered.resourceManagement());
        if (offered.addressVectorType() != null) {
            same("address vector type", asked.addressVectorType(), offered.addressVectorType());
        }
        if (!api.isBefore(Registrations.FIRST_WITH_BITS)) {
            has(
                    "domain capabilities",
                    asked.domainCapabilities(),
                    Capabilities.ofPart(offered.domainCapabilities(), offered.capabilities(), Capability.OF_DOMAIN));
            accepts("domain modes", asked.domainModes(), offered.domainModes());
        }
    }

    private void context(
            String half,
            Function<Attributes, ContextAttributes> part,
            Set<Capability> scope,
            Attributes whole,
            Attributes hints) {
        ContextAttributes offered = part.apply(whole);
        ContextAttributes asked = part.apply(hints);
        has(
                half + " capabilities",
                Sets.both(asked.capabilities(), scope),
                Capabilities.ofPart(offered.capabilities(), whole.capabilities(), scope));
        if (!asked.modes().isEmpty() || !offered.modes().isEmpty()) {
            accepts(
                    half + " modes",
                    Sets.orElse(asked.modes(), hints.modes()),
                    Sets.orElse(offered.modes(), whole.modes()));
        }
        has(half + " operation flags", asked.operationFlags(), offered.operationFlags());
        has(half + " message order", asked.messageOrder(), offered.messageOrder());
        has(half + " completion order", asked.completionOrder(), offered.completionOrder());
        unless(offered.shared() || !asked.shared(), half + " context", "a shared one", "a private one");
    }

    private void limits(Limits offered, Limits asked, ApiVersion api) {
        asked.values().forEach((limit, least) -> {
            long most = offered.get(CEILINGS.getOrDefault(limit, limit));
            boolean moot = NEWER.contains(limit) && api.isBefore(Registrations.FIRST_WITH_BITS);
            unless(least <= most || moot, limit.name().toLowerCase(Locale.ROOT).replace('_', ' '), least, most);
        });
    }

    private void same(String attribute, @Nullable Object asked, @Nullable Object offered) {
        unless(Objects.equals(asked, offered), attribute, asked, offered);
    }

    private void sameName(String attribute, @Nullable String asked, @Nullable String offered) {
        unless(asked == null || asked.equalsIgnoreCase(offered), attribute, asked, offered);
    }

    /** The enums of these models list the one that serves most programs first. */
    private <E extends Enum<E>> void ranks(String attribute, @Nullable E asked, @Nullable E offered) {
        unless(asked == null || (offered != null && offered.compareTo(asked) <= 0), attribute, asked, offered);
    }

    private <E extends Enum<E>> void has(String attribute, Set<E> asked, Set<E> offered) {
        if (!offered.containsAll(asked)) {
            found.add(Mismatch.lacking(attribute, Sets.without(asked, offered)));
        }
    }

    private <E extends Enum<E>> void accepts(String attribute, Set<E> accepted, Set<E> required) {
        if (!accepted.containsAll(required)) {
            found.add(Mismatch.requiring(attribute, Sets.without(required, accepted)));
        }
    }

    private void unless(boolean met, String attribute, @Nullable Object asked, @Nullable Object offered) {
        if (!met && asked != null) {
            found.add(Mismatch.between(attribute, asked, offered));
        }
    }
}
