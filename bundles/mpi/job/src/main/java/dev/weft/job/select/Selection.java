package dev.weft.job.select;

import dev.weft.api.AddressFormat;
import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Place;
import dev.weft.job.TransportComponent.Plan;
import dev.weft.job.TransportComponent.Situation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks a provider in three rounds: by name with its own capability set, then any that meets the default set, then the minimal. */
public final class Selection<T> {
    static final String LINK = "ofi_link";

    private final Situation situation;
    private final Tuning tuning;
    private final Plan plan;
    private final Reach reach;
    private final Function<Choice, T> opener;
    private final Place source;
    private final Set<String> reasons = new LinkedHashSet<>();

    /** Where this rank's peers are. */
    public enum Reach {
        THIS_HOST,
        OTHER_HOSTS,
        BOTH
    }

    /** @param opener throws {@link FabricException} if the choice will not open, and the next is then tried */
    public Selection(Situation situation, Tuning tuning, Plan plan, Reach reach, Function<Choice, T> opener) {
        this.situation = situation;
        this.tuning = tuning;
        this.plan = plan;
        this.reach = reach;
        this.opener = opener;
        source = new Place(situation.localHost(), null);
    }

    public T open() {
        String name = plan.provider().equals(withExclusions("")) ? withExclusions(LINK) : plan.provider();
        boolean minimal = name.equals(CapabilitySet.MINIMAL.name());
        boolean named = !minimal && !name.equals(CapabilitySet.DEFAULT.name());
        List<Offer> offers = new ArrayList<>(named ? survey(name) : List.of());
        T opened = round(offers, offer -> CapabilitySet.of(offer, situation.size(), situation.variables()));
        if (opened == null && plan.orAnother()) {
            offers.addAll(survey(withExclusions(LINK)));
            offers.addAll(survey(withExclusions("")));
        }
        if (opened == null && !minimal) {
            opened = round(offers, _ -> CapabilitySet.DEFAULT);
        }
        if (opened == null) {
            opened = round(offers, _ -> CapabilitySet.MINIMAL);
        }
        if (opened == null) {
            throw new FabricException(ErrorCode.NO_MATCH, "no provider suits the job: " + String.join("; ", reasons));
        }
        return opened;
    }

    /** What the name leaves out stays out, whichever provider is tried. */
    private String withExclusions(String provider) {
        return Stream.concat(
                        Stream.of(provider).filter(name -> !name.isEmpty()),
                        Stream.of(plan.provider().split(";", -1))
                                .map(String::strip)
                                .filter(name -> name.startsWith("^")))
                .collect(Collectors.joining(";"));
    }

    private List<Offer> survey(String provider) {
        try {
            return situation.registry().offers(Wishes.survey(provider, source, tuning.api()));
        } catch (FabricException e) {
            skip(
                    provider.isEmpty() ? "other providers" : provider,
                    e.getMessage(),
                    plan.provider().equals(provider));
            return List.of();
        }
    }

    private @Nullable T round(List<Offer> offers, Function<Offer, CapabilitySet> sets) {
        for (Offer offer : offers) {
            CapabilitySet set = sets.apply(offer).overridden(situation.variables(), tuning.api(), plan.tagBits());
            if (situation.size() - 1 > set.bits().largestRank()) {
                throw new FabricException(
                        ErrorCode.INVALID,
                        "the job has " + situation.size() + " ranks, but "
                                + set.bits().sourceBits() + " rank bits allow "
                                + (set.bits().largestRank() + 1));
            }
            if (tuning.skipIpv6() && offer.attributes().addressFormat() == AddressFormat.IPV6) {
                skip(
                        offer.provider(),
                        "is IPv6, which MPIR_CVAR_OFI_SKIP_IPV6 rules out",
                        situation.localHost() != null);
                continue;
            }
            String objection =
                    reach != Reach.THIS_HOST && !leavesHost(offer) ? "cannot reach other hosts" : set.objection(offer);
            if (objection != null) {
                skip(offer.provider(), objection, offer.provider().equals(plan.provider()));
                continue;
            }
            try {
                return opener.apply(negotiate(offer, set));
            } catch (FabricException | UnsupportedOperationException e) {
                skip(offer.provider(), String.valueOf(e.getMessage()), true);
            }
        }
        return null;
    }

    private Choice negotiate(Offer surveyed, CapabilitySet set) {
        String provider = surveyed.provider();
        if (provider.equals(LINK)) {
            provider = (plan.provider().contains(LINK) ? plan.provider() : withExclusions(LINK))
                    + (reach == Reach.OTHER_HOSTS ? ";^shm" : "");
        }
        Hints hints = Wishes.of(set, surveyed, provider, source, tuning.api());
        if (set.has(Feature.SHARED_CONTEXTS)
                && situation.registry().explain(hints).offers().isEmpty()) {
            return negotiate(surveyed, set.without(Feature.SHARED_CONTEXTS::equals));
        }
        Offer granted = situation.registry().offers(hints).stream()
                .filter(offer -> offer.provider().equals(surveyed.provider()))
                .findFirst()
                .orElseThrow(() -> new FabricException(ErrorCode.NO_MATCH, "makes no offer for the set " + set.name()));
        return new Choice(granted, set.narrowedTo(granted), tuning);
    }

    /** Whoever names a local address, even loopback, vouches that sockets on it reach the peers. */
    private boolean leavesHost(Offer offer) {
        return offer.provider().equals(LINK)
                || offer.capabilities().contains(Capability.REMOTE_PEERS)
                || (situation.localHost() != null && offer.attributes().addressFormat() != AddressFormat.TEXT);
    }

    private void skip(String provider, String why, boolean aloud) {
        String reason = provider + ": " + why.strip().replaceAll("\\s+", " ");
        if (reasons.add(reason) && aloud) {
            situation.say().accept("skips " + reason);
        }
    }
}
