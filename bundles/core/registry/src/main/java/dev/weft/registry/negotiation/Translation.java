package dev.weft.registry.negotiation;

import dev.weft.api.AddressFormat;
import dev.weft.api.ApiVersion;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What passes through every layer unchanged: names, addresses and their format, and the reach of peers. */
public final class Translation {
    private Translation() {}

    /** What a layer gives over the best core there could be. */
    public static Attributes atBest(Attributes gives) {
        return inherit(gives, null, Capabilities.REACH);
    }

    /** The hints for the core of a layer that has these needs. */
    public static Hints down(Hints hints, Attributes needs) {
        Attributes asked = hints.attributes();
        Attributes beneath = inherit(needs, asked.addressFormat(), Capabilities.everyAsked(asked)).toBuilder()
                .threading(Narrowing.first(needs.threading(), asked.threading()))
                .progress(Narrowing.first(needs.progress(), asked.progress()))
                .build();
        return new Hints(
                null,
                null,
                hints.apiVersion(),
                hints.scope(),
                hints.fabric(),
                hints.domain(),
                hints.source(),
                hints.destination(),
                beneath);
    }

    /** All that a layer can do over one offer of a core. */
    public static Offer up(Offer core, Attributes gives) {
        Attributes attributes = inherit(gives, core.attributes().addressFormat(), core.capabilities());
        return new Offer(
                "",
                "",
                ApiVersion.FIRST,
                core.fabric(),
                core.domain(),
                core.localAddress(),
                core.remoteAddress(),
                attributes,
                core.remark(),
                core,
                null);
    }

    /** The hints for an offer's paths: what it needs, of the providers that the program's hints leave. */
    public static Hints ofPaths(Hints needs, @Nullable String providers, Hints hints) {
        return new Hints(
                providers,
                null,
                null,
                hints.scope(),
                needs.fabric(),
                needs.domain(),
                needs.source(),
                needs.destination(),
                needs.attributes());
    }

    /** An offer that reaches as far as one of its paths does. */
    public static Offer overPaths(Offer own, Hints hints, List<Offer> paths) {
        Set<Capability> reach =
                paths.stream().flatMap(path -> path.capabilities().stream()).collect(Collectors.toSet());
        return Offer.of(
                        own.fabric(),
                        own.domain(),
                        inherit(own.attributes(), own.attributes().addressFormat(), reach))
                .withAddresses(own.localAddress(), own.remoteAddress())
                .withRemark(
                        paths.stream().map(Offer::provider).distinct().collect(Collectors.joining(", ", "over ", "")))
                .withPaths(hints);
    }

    private static Attributes inherit(Attributes own, @Nullable AddressFormat format, Set<Capability> reach) {
        return own.toBuilder()
                .addressFormat(format)
                .capabilities(Sets.either(
                        Sets.without(own.capabilities(), Capabilities.REACH), Sets.both(reach, Capabilities.REACH)))
                .build();
    }
}
