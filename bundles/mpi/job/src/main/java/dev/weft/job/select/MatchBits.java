package dev.weft.job.select;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;

/**
 * The fields of a message's 64-bit tag. With no source bits, the sender's rank travels as completion data.
 *
 * <pre>
 * | protocol (4) | unused | context | source | tag |
 * </pre>
 */
public record MatchBits(int contextBits, int sourceBits, int tagBits) {
    /** Marks the job's own messages, which no receive of a program matches. */
    public static final long CONTROL = 1L << 60;

    /** How many low bits of the completion data can hold a rank. */
    public static final int RANK_BITS_IN_DATA = 30;

    static final int ROOM = 60;
    static final int MOST_TAG_BITS = 31;

    /** MPI promises tags up to 32,767. */
    static final int LEAST_TAG_BITS = 15;

    public MatchBits {
        if (contextBits + sourceBits + tagBits > ROOM) {
            throw new FabricException(
                    ErrorCode.INVALID,
                    "%d context, %d rank and %d tag bits are more than the %d that there are"
                            .formatted(contextBits, sourceBits, tagBits, ROOM));
        }
    }

    public int largestTag() {
        return (int) ((1L << tagBits) - 1);
    }

    public int largestContext() {
        return (int) ((1L << contextBits) - 1);
    }

    public int largestRank() {
        return (1 << (sourceBits == 0 ? RANK_BITS_IN_DATA : sourceBits)) - 1;
    }
}
