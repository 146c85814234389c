package dev.weft.ucx;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;

/**
 * The frames that links exchange, each as one active message. A frame starts with one word:
 *
 * <pre>
 * bits 0-3 kind | 4-7 flags | 8-23 number in its link | 24-63 the id of the link at the receiver
 *
 * SHORT:              word | tag | data, if flagged | bytes
 * MESSAGE to ATOMIC:  word | tag or key | data | length | address | ticket, operation, type, fetches | bytes
 * MORE, ABORT:        word | bytes
 * PART to CREDIT:     word | ticket or amount | argument | bytes
 * </pre>
 *
 * A ticket is what a side waits for an answer under. Frames up to ABORT keep their order, may be held back, and need
 * credit. The others are always taken at once, so that a peer that is held back still gets its answers.
 */
final class Frame {
    /** A whole message that needs no answer. */
    static final int SHORT = 0;

    static final int MESSAGE = 1;

    /** A message whose bytes wait for a FETCH. */
    static final int ANNOUNCEMENT = 2;

    static final int WRITE = 3;
    static final int READ = 4;
    static final int ATOMIC = 5;

    /** The next bytes of a message or a write. */
    static final int MORE = 6;

    /** In place of them, since the sender's buffer has become unusable. */
    static final int ABORT = 7;

    /** Bytes of an answer that has more. */
    static final int PART = 8;

    static final int END = 9;

    /** The argument is libfabric's number for the error, and the bytes are the reason. */
    static final int FAILURE = 10;

    /** Asks for an announced message. The argument is the ticket to answer with it. */
    static final int FETCH = 11;

    static final int CREDIT = 12;

    /** See {@link Greeting}. */
    static final int HELLO = 13;

    static final int GOODBYE = 14;

    /** One word, with the sender's id for the link. See {@link Callers}. */
    static final int KNOCK = 15;

    static final int TAG = 8;
    static final int KEY = 8;
    static final int DATA = 16;
    static final int LENGTH = 24;
    static final int ADDRESS = 32;
    static final int DETAILS = 40;
    static final int REQUEST_HEADER = 48;

    static final int TICKET = 8;
    static final int ARGUMENT = 16;
    static final int ANSWER_HEADER = 24;

    static final int NO_TICKET = -1;
    static final int LINK_BITS = 40;
    static final int ENVELOPE_FLAGS = Flags.TAGGED | Flags.DATA;

    /** With its headers, this fits one of UCX's buffers on shared memory, tcp and InfiniBand. */
    static final int CHUNK = 8064;

    static final int LONGEST_ATOMIC = 4096;
    static final int LONGEST = REQUEST_HEADER + 2 * LONGEST_ATOMIC;

    /** How many bytes, as {@link Inbox#recordLength} counts them, may be on their way or held back. */
    static final int WINDOW = 512 << 10;

    private Frame() {}

    static long word(int kind, int flags, int number, long link) {
        return kind | (long) flags << 4 | (number & 0xFFFFL) << 8 | link << 24;
    }

    static int kind(long word) {
        return (int) word & 0xF;
    }

    static int flags(long word) {
        return (int) word >> 4 & ENVELOPE_FLAGS;
    }

    static char number(long word) {
        return (char) (word >> 8);
    }

    static long link(long word) {
        return word >>> 24;
    }

    static int shortHeader(int flags) {
        return (flags & Flags.DATA) == 0 ? DATA : DATA + Long.BYTES;
    }

    static long details(int ticket, AtomicOperation operation, AtomicType type, boolean fetches) {
        return details(ticket) | ordinal(operation) << 32 | ordinal(type) << 40 | (fetches ? 1L << 48 : 0);
    }

    static long details(int ticket) {
        return Integer.toUnsignedLong(ticket);
    }

    static int ticket(long details) {
        return (int) details;
    }

    static AtomicOperation operation(long details) {
        return Choices.OPERATIONS[index(details >> 32, Choices.OPERATIONS.length)];
    }

    static AtomicType type(long details) {
        return Choices.TYPES[index(details >> 40, Choices.TYPES.length)];
    }

    static boolean fetches(long details) {
        return (details & 1L << 48) != 0;
    }

    static void expect(boolean holds, String what) {
        if (!holds) {
            throw new FabricException(ErrorCode.PROTOCOL, "the peer sent " + what);
        }
    }

    @SuppressWarnings("EnumOrdinal") // the greeting's version covers their order
    private static long ordinal(Enum<?> choice) {
        return choice.ordinal();
    }

    private static int index(long bits, int count) {
        expect((bits & 0xFF) < count, "an unknown atomic");
        return (int) bits & 0xFF;
    }

    private static final class Choices {
        static final AtomicOperation[] OPERATIONS = AtomicOperation.values();
        static final AtomicType[] TYPES = AtomicType.values();
    }
}
