package dev.weft.conformance;

import dev.weft.api.Guarantee;
import dev.weft.api.Offer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The kinds of memory that a provider may reach in different ways. */
enum Backing {
    NATIVE,
    /** Peers on this host may map it, and reach it by themselves from the second access on. */
    DOMAIN,
    HEAP;

    /** The heap, for an offer that takes it as a region. */
    static Backing heapIfPossible(Offer offer) {
        return HEAP.suits(offer) ? HEAP : NATIVE;
    }

    boolean suits(Offer offer) {
        return this != HEAP || offer.keeps(Guarantee.ANY_MEMORY_AS_REGION);
    }

    /** Zeroed, and aligned for any atomic. */
    MemorySegment allocate(Node owner, int size) {
        return switch (this) {
            case NATIVE -> Arena.ofAuto().allocate(size, Long.BYTES);
            case DOMAIN -> owner.domain().allocate(size + 64L).segment().asSlice(24, size);
            case HEAP -> MemorySegment.ofArray(new long[size / Long.BYTES + 1]).asSlice(0, size);
        };
    }
}
