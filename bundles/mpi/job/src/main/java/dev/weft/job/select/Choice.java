package dev.weft.job.select;

import dev.weft.api.Limit;
import dev.weft.api.Offer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An offer, and the settings to run it with. */
public record Choice(Offer offer, CapabilitySet set, Tuning tuning) {
    public boolean has(Feature feature) {
        return set.has(feature);
    }

    public long eagerLimit() {
        long provided = offer.limits().get(Limit.MESSAGE_SIZE);
        return tuning.eagerLimit() > 0 ? Math.min(tuning.eagerLimit(), provided) : provided;
    }

    public boolean hasSecret() {
        return offer.provider().endsWith(Selection.LINK);
    }

    /** All that two processes must have in common to understand each other. */
    public String signature() {
        MatchBits bits = set.bits();
        List<Feature> shared = Stream.of(
                        Feature.TAGGED, Feature.AM, Feature.RMA, Feature.ATOMICS, Feature.SCALABLE_ENDPOINTS)
                .filter(set::has)
                .toList();
        return offer.provider() + " with " + shared + ", " + bits.contextBits() + "+" + bits.sourceBits() + "+"
                + bits.tagBits() + " match bits, " + tuning.lanes() + " VNIs and "
                + (eagerLimit() == Long.MAX_VALUE ? "no eager limit" : "eager limit " + eagerLimit());
    }

    /** The settings, under the names that MPICH prints. */
    public String dump() {
        String rule = "======================================";
        List<String> lines = new ArrayList<>(List.of(
                "==== Capability set configuration ====",
                "libfabric provider: " + offer.provider(),
                "capability set: " + set.name()));
        for (Feature feature : Feature.values()) {
            lines.add("MPIDI_OFI_ENABLE_" + feature + ": " + (has(feature) ? 1 : 0));
        }
        MatchBits bits = set.bits();
        lines.addAll(List.of(
                "MPIDI_OFI_ENABLE_MR_SCALABLE: " + (has(Feature.MR_VIRT_ADDRESS) || has(Feature.MR_PROV_KEY) ? 0 : 1),
                "MPIDI_OFI_ENABLE_HMEM: 0",
                "MPIDI_OFI_FETCH_ATOMIC_IOVECS: " + set.fetchAtomicVectors(),
                "MPIDI_OFI_NUM_AM_BUFFERS: " + set.messageBuffers(),
                "MPIDI_OFI_NUM_VNIS: " + tuning.lanes(),
                "MPIDI_OFI_CONTEXT_BITS: " + bits.contextBits(),
                "MPIDI_OFI_SOURCE_BITS: " + bits.sourceBits(),
                "MPIDI_OFI_TAG_BITS: " + bits.tagBits(),
                rule,
                "MAXIMUM SUPPORTED RANKS: " + (bits.largestRank() + 1L),
                "MAXIMUM TAG: " + bits.largestTag(),
                rule));
        return String.join("\n", lines);
    }
}
