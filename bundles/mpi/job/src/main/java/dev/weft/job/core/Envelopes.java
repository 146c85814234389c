package dev.weft.job.core;

import dev.weft.job.Messages;
import dev.weft.job.select.MatchBits;

/**
 * Packs and checks a message's context, rank and tag. What the match bits do not hold is in 32 bits of completion data,
 * and so are the marks, because a receive that had to ignore them in the tag could not be found by hashing.
 */
record Envelopes(int tagBits, int contextShift, int largestTag, int largestRank, int largestContext, long sourceMask) {
    /** The sender wants to hear of the match. */
    static final long SYNCHRONOUS = 1L << MatchBits.RANK_BITS_IN_DATA;

    /** The bytes wait at the sender. */
    static final long LONG = SYNCHRONOUS << 1;

    Envelopes(MatchBits bits) {
        this(
                bits.tagBits(),
                bits.tagBits() + bits.sourceBits(),
                bits.largestTag(),
                bits.largestRank(),
                bits.largestContext(),
                ((1L << bits.sourceBits()) - 1) << bits.tagBits());
    }

    /** The largest values are all ones, so one test covers both ends of each range. */
    long bits(int context, int rank, int tag) {
        if (((context & ~largestContext) | (rank & ~largestRank) | (tag & ~largestTag)) != 0) {
            check("context", context, largestContext);
            check("rank", rank, largestRank);
            check("tag", tag, largestTag);
        }
        return (long) context << contextShift | ((long) rank << tagBits & sourceMask) | tag;
    }

    long wanted(int context, int rank, int tag) {
        return bits(context, rank == Messages.ANY ? 0 : rank, tag == Messages.ANY ? 0 : tag);
    }

    long ignored(int rank, int tag) {
        return (rank == Messages.ANY ? sourceMask : 0) | (tag == Messages.ANY ? largestTag : 0);
    }

    long data(int rank) {
        return sourceMask == 0 ? rank : 0;
    }

    void describe(Op op, long bits, long data) {
        op.tag = (int) bits & largestTag;
        op.source = (int) ((bits & sourceMask) >>> tagBits | (data & (SYNCHRONOUS - 1)));
    }

    private static void check(String what, int value, int largest) {
        if (value < 0 || value > largest) {
            throw new IllegalArgumentException(what + " " + value + " is not between 0 and " + largest);
        }
    }
}
