package dev.weft.shm;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;

/**
 * The frames of a ring. Each starts on a cache line, and one with up to 40 bytes of payload is that one line.
 *
 * <pre>
 *  0  header: lap (16 bits), kind (8), flags (8), payload length (32)
 *  8  first word
 * 16  second word
 * 24  payload; one of over 512 bytes starts at 64, to be copied in whole lines
 * </pre>
 *
 * The writer's release store of the header publishes the frame, and pairs with the reader's acquire load. The lap tells
 * a new header from the one that was there before, so the reader never writes to the ring.
 */
final class Frame {
    static final int LINE = 64;
    static final int FIRST = 8;
    static final int SECOND = 16;
    static final int SHORT_PAYLOAD_AT = 24;
    static final int SHORT_PAYLOAD = LINE - SHORT_PAYLOAD_AT;
    static final int LONGEST_PAYLOAD = 32 << 10;

    /** Any ring: the rest of this lap is unused. */
    static final int PADDING = 1;

    /** Messages: tag, data; the payload is the message. */
    static final int MESSAGE = 2;

    /** Messages: tag, data; the payload is the sender's id for the message, and its length. */
    static final int ANNOUNCE = 3;

    static final int ANNOUNCE_LENGTH = 2 * Long.BYTES;

    /** Replies: the sender's id, the receiver's id. A receive has matched. */
    static final int ACCEPT = 4;

    /** Bulk: the receiver's id; the payload is the next bytes. */
    static final int DATA = 5;

    /** Bulk: the receiver's id, a length; the payload is the {@link Location} of the next bytes. */
    static final int REFERENCE = 6;

    /** Replies: the sender's id, and how much of its reference was copied. 0 asks for data frames instead. */
    static final int PULLED = 7;

    /** Bulk: the receiver's id, and 1 if the sender's buffer outlived the copying. */
    static final int END = 8;

    /**
     * Messages: key, data; the payload is a {@link Request} and the first bytes that go with it. Each request gets one
     * {@link #DONE}, in order.
     */
    static final int REQUEST = 9;

    /** Messages: 1 if the write is given up, and so needs no answer; the payload is its next bytes. */
    static final int CONTINUATION = 10;

    /** Answers: the payload is the next bytes of a read. */
    static final int RESULT = 11;

    /** Answers: 0 and the last bytes of any result, or 1 and the text of why the request was denied. */
    static final int DONE = 12;

    /** Answers: key, epoch; the payload is a region's {@link Location}, length, address and rights. */
    static final int LEASE = 13;

    static final int LEASE_LENGTH = Location.LENGTH + 3 * Long.BYTES;

    private static final int LAP_MASK = 0xFFFF;

    private Frame() {}

    static int payloadAt(int payloadLength) {
        return payloadLength <= 512 ? SHORT_PAYLOAD_AT : LINE;
    }

    static int size(int payloadLength) {
        return (payloadAt(payloadLength) + payloadLength + LINE - 1) & -LINE;
    }

    static long header(int lap, int kind, int flags, int payloadLength) {
        return (long) lap << 48 | (long) kind << 40 | (long) flags << 32 | payloadLength;
    }

    static boolean isOfLap(long header, int lap) {
        return (int) (header >>> 48) == (lap & LAP_MASK);
    }

    /** Whether a header has the lap and kind of another, and a payload that fits its first line. */
    static boolean isShortLike(long header, long other) {
        return (header ^ other) >>> 40 == 0 && Integer.compareUnsigned(length(header), SHORT_PAYLOAD) <= 0;
    }

    static int kind(long header) {
        return (int) (header >>> 40) & 0xFF;
    }

    static int flags(long header) {
        return (int) (header >>> 32) & (Flags.TAGGED | Flags.DATA);
    }

    static int length(long header) {
        return (int) header;
    }

    static FabricException violation(String what) {
        return new FabricException(ErrorCode.PROTOCOL, what);
    }

    static FabricException unexpected(long header) {
        return violation("its ring holds a malformed frame, with header 0x" + Long.toHexString(header));
    }
}
