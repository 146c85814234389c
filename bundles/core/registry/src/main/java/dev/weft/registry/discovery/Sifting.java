package dev.weft.registry.discovery;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ApiVersion;
import dev.weft.api.Explanation.Refusal;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Spelling;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.negotiation.Checks;
import dev.weft.registry.negotiation.Mismatch;
import dev.weft.registry.negotiation.Narrowing;
import dev.weft.spi.Layer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns all that one provider can do into its offers for some hints, and into reasons for the rest. */
final class Sifting {
    private Sifting() {}

    static List<Offer> sift(
            Registration provider, List<Offer> possible, Hints hints, ApiVersion api, Consumer<Refusal> refusals) {
        List<Offer> granted = new ArrayList<>();
        Map<Offer, List<Mismatch>> declined = new LinkedHashMap<>();
        for (Offer offer : possible) {
            List<Mismatch> mismatches = Checks.mismatches(offer, hints, api);
            if (mismatches.isEmpty()) {
                granted.add(grant(provider, offer, hints, api));
            } else {
                declined.put(offer, mismatches);
            }
        }
        if (granted.isEmpty()) {
            refusals.accept(new Refusal(
                    provider.name(), possible.isEmpty() ? "it found no device" : nearestMiss(declined, hints)));
        } else {
            declined.forEach((offer, mismatches) -> refusals.accept(new Refusal(
                    stack(provider, offer),
                    "on " + offer.domain() + " in " + offer.fabric() + ", " + Mismatch.describe(mismatches))));
        }
        return granted;
    }

    private static Offer grant(Registration provider, Offer offer, Hints hints, ApiVersion api) {
        return new Offer(
                stack(provider, offer),
                provider.version().toString(),
                api,
                offer.fabric(),
                offer.domain(),
                offer.localAddress(),
                offer.remoteAddress(),
                Narrowing.narrow(offer.attributes(), hints.attributes(), api),
                offer.remark(),
                provider.plugin() instanceof Layer ? offer.core() : null,
                offer.paths());
    }

    private static String stack(Registration provider, Offer offer) {
        return provider.plugin() instanceof Layer
                ? requireNonNull(offer.core()).provider() + ";" + provider.name()
                : provider.name();
    }

    /** A provider with twenty interfaces has twenty reasons; those of the offers that came nearest say most. */
    private static String nearestMiss(Map<Offer, List<Mismatch>> declined, Hints hints) {
        int fewest = declined.values().stream().mapToInt(List::size).min().orElseThrow();
        List<Mismatch> nearest = declined.values().stream()
                .filter(each -> each.size() == fewest)
                .flatMap(List::stream)
                .toList();
        return Mismatch.describe(nearest)
                + suggestion(
                        hints.fabric(),
                        declined.keySet().stream().map(Offer::fabric).toList())
                + suggestion(
                        hints.domain(),
                        declined.keySet().stream().map(Offer::domain).toList());
    }

    private static String suggestion(@Nullable String asked, List<String> names) {
        return asked == null || names.stream().anyMatch(asked::equalsIgnoreCase)
                ? ""
                : Spelling.suggestion(asked, names);
    }
}
