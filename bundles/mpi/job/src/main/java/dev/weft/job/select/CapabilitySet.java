package dev.weft.job.select;

import static dev.weft.job.select.Feature.AM;
import static dev.weft.job.select.Feature.ATOMICS;
import static dev.weft.job.select.Feature.AV_TABLE;
import static dev.weft.job.select.Feature.MR_ALLOCATED;
import static dev.weft.job.select.Feature.MR_PROV_KEY;
import static dev.weft.job.select.Feature.MR_VIRT_ADDRESS;
import static dev.weft.job.select.Feature.PT2PT_NOPACK;
import static dev.weft.job.select.Feature.RMA;
import static dev.weft.job.select.Feature.SCALABLE_ENDPOINTS;
import static dev.weft.job.select.Feature.SHARED_CONTEXTS;
import static dev.weft.job.select.Feature.TAGGED;

import dev.weft.api.ApiVersion;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.RegistrationMode;
import dev.weft.job.Variables;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a job wants of a provider or, once narrowed, has got. */
public record CapabilitySet(
        String name, Set<Feature> features, MatchBits bits, int fetchAtomicVectors, int messageBuffers) {
    static final CapabilitySet DEFAULT = new CapabilitySet(
            "default",
            Set.of(AV_TABLE, MR_ALLOCATED, MR_PROV_KEY, TAGGED, AM, RMA, ATOMICS),
            new MatchBits(20, 0, 31),
            1,
            8);
    static final CapabilitySet MINIMAL = new CapabilitySet(
            "minimal", Set.of(MR_VIRT_ADDRESS, MR_ALLOCATED, MR_PROV_KEY, AM), new MatchBits(16, 24, 20), 1, 8);

    private static final int MOST_MESSAGE_BUFFERS = 8;
    private static final ApiVersion FIRST_WITH_REGISTRATION_BITS = new ApiVersion(1, 5);

    /** A provider's own set: all that it offers, apart from what costs speed. A rank in the tag makes matching cheapest. */
    static CapabilitySet of(Offer offer, int size, Variables variables) {
        Set<Feature> features = EnumSet.of(
                AV_TABLE,
                SCALABLE_ENDPOINTS,
                SHARED_CONTEXTS,
                MR_ALLOCATED,
                MR_PROV_KEY,
                TAGGED,
                AM,
                RMA,
                ATOMICS,
                PT2PT_NOPACK);
        features.removeIf(feature -> !feature.isIn(offer));
        if (!features.contains(RMA)) {
            features.remove(SHARED_CONTEXTS);
        }
        if (offer.attributes().registrationModes().contains(RegistrationMode.VIRTUAL_ADDRESS)) {
            features.add(MR_VIRT_ADDRESS);
        }
        int spare = Math.min(
                MatchBits.RANK_BITS_IN_DATA,
                MatchBits.ROOM - contextBits(variables, 16) - tagBits(variables, MatchBits.MOST_TAG_BITS));
        int sourceBits = spare > 0 && 2L * size <= 1L << spare ? spare : 0; // with room to merge with another job
        MatchBits bits =
                new MatchBits(contextBits(variables, 16), sourceBits, tagBits(variables, MatchBits.MOST_TAG_BITS));
        int vectors = Math.clamp(offer.limits().get(Limit.TRANSMIT_VECTORS), 1, Integer.MAX_VALUE);
        return new CapabilitySet(offer.provider(), features, bits, vectors, MOST_MESSAGE_BUFFERS);
    }

    static boolean hasOldRegistration(ApiVersion api) {
        return api.isBefore(FIRST_WITH_REGISTRATION_BITS);
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    CapabilitySet overridden(Variables variables, ApiVersion api, int mostTagBits) {
        Set<Feature> wanted = EnumSet.allOf(Feature.class);
        wanted.removeIf(feature -> !variables.flag(feature.variable(), has(feature)));
        if (variables.text(SHARED_CONTEXTS.variable()) == null) {
            wanted.remove(SHARED_CONTEXTS); // only -1 leaves this one to the set
        }
        if (hasOldRegistration(api)) {
            Set<Feature> basic = Set.of(MR_VIRT_ADDRESS, MR_ALLOCATED, MR_PROV_KEY);
            wanted.addAll(basic);
            if (variables.flag(Tuning.PREFIX + "ENABLE_MR_SCALABLE", !has(MR_VIRT_ADDRESS))) {
                wanted.removeAll(basic);
            }
        }
        int buffers = Math.min(
                MOST_MESSAGE_BUFFERS, Tuning.orElse(variables, "NUM_AM_BUFFERS", messageBuffers, 0, Integer.MAX_VALUE));
        if (buffers == 0) {
            wanted.remove(AM);
        }
        if (!wanted.contains(RMA)) {
            wanted.remove(ATOMICS);
        }
        MatchBits chosen = new MatchBits(
                contextBits(variables, bits.contextBits()),
                Tuning.orElse(variables, "RANK_BITS", bits.sourceBits(), 0, MatchBits.RANK_BITS_IN_DATA),
                Math.min(mostTagBits, tagBits(variables, bits.tagBits())));
        return new CapabilitySet(
                name,
                wanted,
                chosen,
                Tuning.orElse(variables, "FETCH_ATOMIC_IOVECS", fetchAtomicVectors, 1, Integer.MAX_VALUE),
                buffers);
    }

    /** Why the offer will not do, or null if it will. */
    @Nullable
    String objection(Offer offer) {
        List<Feature> lacking = features.stream()
                .filter(each -> each.isRequired() && !each.isIn(offer))
                .sorted()
                .toList();
        if (!has(TAGGED) && !has(AM)) {
            return "has neither TAGGED nor AM switched on";
        }
        return lacking.isEmpty() ? null : "lacks " + lacking;
    }

    CapabilitySet narrowedTo(Offer offer) {
        return without(feature -> !feature.isIn(offer));
    }

    CapabilitySet without(Predicate<Feature> dropped) {
        Set<Feature> granted = EnumSet.copyOf(features);
        granted.removeIf(dropped);
        return new CapabilitySet(name, granted, bits, fetchAtomicVectors, messageBuffers);
    }

    private static int contextBits(Variables variables, int otherwise) {
        return Tuning.orElse(variables, "CONTEXT_ID_BITS", otherwise, 16, 31);
    }

    private static int tagBits(Variables variables, int otherwise) {
        return Tuning.orElse(variables, "TAG_BITS", otherwise, MatchBits.LEAST_TAG_BITS, MatchBits.MOST_TAG_BITS);
    }
}
