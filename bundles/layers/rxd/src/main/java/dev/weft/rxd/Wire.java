package dev.weft.rxd;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Slab;

/**
 * C libfabric's packets, in the host's byte order. {@link Request} has those that start an operation.
 *
 * <pre>
 * offset     0        1     2      4                 8          16       20       24           32
 * any        version  type  flags  recipient's id    sequence
 * HELLO                                              [MARK]     sender's id       its name, to 88
 * WELCOME                                            [MARK]     the hello's id    sender's id
 * ACK                                                next due            window   [echo]       [bitmap]
 * DATA, ANSWER                                                  transfer          segment      bytes
 * [FETCH]                                                       announced answer to
 * [RESET]                          sender's id       next due   reason            the same of the other lane
 * </pre>
 *
 * What is in brackets is Weft's own. Two sides use it only if both greeted with the mark, which C does not read.
 */
final class Wire {
    static final int VERSION = 2;

    static final int MESSAGE = 0;
    static final int TAGGED = 1;
    static final int READ = 2;
    static final int WRITE = 4;
    static final int ATOMIC = 6;
    static final int ATOMIC_FETCH = 7;
    static final int ATOMIC_COMPARE = 8;
    static final int HELLO = 9;
    static final int WELCOME = 10;
    static final int ACK = 11;
    static final int DATA = 12;
    static final int ANSWER = 13;
    static final int FETCH = 64;
    static final int RESET = 65;

    static final int HAS_DATA = 0x1;
    static final int HAS_TAG = 0x10;
    static final int INLINE = 0x20;

    /** The message's bytes wait for a {@link #FETCH}. */
    static final int ANNOUNCED = 0x2000;

    /** The packet is numbered in the second lane. */
    static final int EXPRESS = 0x4000;

    /** The sender understands a {@link #RESET}. */
    static final int EXTENDED = 0x8000;

    static final long MARK = 0x3130_7466_6557_a55aL;

    /** The sequence number of a {@link #DATA} packet that only asks for an acknowledgement. Its segment is echoed. */
    static final long PROBE = -1;

    static final int SEQUENCE = 8;
    static final int FIRST = 16;
    static final int SECOND = 20;
    static final int THIRD = 24;

    static final int BASE_SIZE = 16;
    static final int HEADER_SIZE = 32;
    static final int NAME_SIZE = 64;
    static final int HELLO_SIZE = THIRD + NAME_SIZE;

    private Wire() {}

    static boolean isOfThisVersion(Slab bytes, int at) {
        return getByte(bytes, at) == VERSION;
    }

    static int type(Slab bytes, int at) {
        return getByte(bytes, at + 1);
    }

    static int flags(Slab bytes, int at) {
        return bytes.segment().get(JAVA_CHAR_UNALIGNED, at + 2L);
    }

    static int id(Slab bytes, int at) {
        return getInt(bytes, at + 4);
    }

    static void start(Slab bytes, int at, int type, int flags) {
        setByte(bytes, at, VERSION);
        setByte(bytes, at + 1, type);
        bytes.segment().set(JAVA_CHAR_UNALIGNED, at + 2L, (char) flags);
    }

    /** Starts a packet with the fields that all but a hello and a request have. */
    static void start(Slab bytes, int at, int type, int first, int second, long third) {
        start(bytes, at, type, 0);
        setInt(bytes, at + FIRST, first);
        setInt(bytes, at + SECOND, second);
        bytes.set(at + THIRD, third);
    }

    /** Finishes a packet that has been started. */
    static void address(Slab bytes, int at, int moreFlags, int id, long sequence) {
        bytes.segment().set(JAVA_CHAR_UNALIGNED, at + 2L, (char) (flags(bytes, at) | moreFlags));
        setInt(bytes, at + 4, id);
        bytes.set(at + SEQUENCE, sequence);
    }

    static int getByte(Slab bytes, int at) {
        return Byte.toUnsignedInt(bytes.segment().get(JAVA_BYTE, at));
    }

    static void setByte(Slab bytes, int at, int value) {
        bytes.segment().set(JAVA_BYTE, at, (byte) value);
    }

    static int getInt(Slab bytes, int at) {
        return bytes.segment().get(JAVA_INT_UNALIGNED, at);
    }

    static void setInt(Slab bytes, int at, int value) {
        bytes.segment().set(JAVA_INT_UNALIGNED, at, value);
    }

    static FabricException malformed(String what) {
        return new FabricException(ErrorCode.PROTOCOL, "it sent " + what);
    }
}
