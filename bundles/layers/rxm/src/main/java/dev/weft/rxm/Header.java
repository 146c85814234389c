package dev.weft.rxm;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Ranges;
import dev.weft.engine.Slab;
import java.nio.ByteOrder;

/**
 * The start of every packet, in the host's byte order. An instance is the one that was read last.
 *
 * <pre>
 *  0  version 4 (1), type (1), segment length (2), segment number (4)
 *  8  the index that the receiver announced (8)
 * 16  message id (8)
 * 24  of a segment: first, middle or last (8)
 * 32  version 2 (1), unused (1), operation (1), unused (1), flags (4)
 * 40  total length (8)
 * 48  completion data (8)
 * 56  tag (8), or of an atomic: type (1), operation (1), number of ranges (1)
 * </pre>
 */
final class Header {
    static final int SIZE = 64;
    static final int CONTROL_VERSION = 4;
    /** C announces one version for the second half of a header, and writes another there. Both mean this layout. */
    static final int ANNOUNCED_VERSION = 3;

    private static final int OPERATION_VERSION = 2;

    /**
     * What this side announces for every peer, since it knows which connection a packet came on. C counts its peers from
     * 0, so this ("weft") also tells the two apart.
     */
    static final int OWN_INDEX = 0x77656674;

    // Types.
    static final int EAGER = 0;
    static final int SEGMENT = 1;
    static final int ANNOUNCEMENT = 2;
    static final int FETCHED = 3;
    static final int ATOMIC_REQUEST = 4;
    static final int ATOMIC_RESPONSE = 5;

    // Operations.
    static final int MESSAGE = 0;
    static final int TAGGED = 1;
    static final int ATOMIC = 6;
    static final int ATOMIC_FETCH = 7;
    static final int ATOMIC_COMPARE = 8;

    // Places of a segment.
    static final int FIRST = 1;
    static final int MIDDLE = 2;
    static final int LAST = 3;

    /** Announcements and atomics have room for four ranges, each an address, a length and a key. */
    static final int RANGE_SIZE = 24;

    static final int RANGES_SIZE = Ranges.MOST * RANGE_SIZE;

    private static final int HAS_DATA = 1 << 17;
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    int type;
    int segmentLength;
    long segmentNumber;
    long id;
    int place;
    int operation;
    long total;

    // As a sink takes them, except that an atomic keeps its description in the tag.
    int flags;
    long data;
    long tag;

    /** Throws if it is no header for this side. */
    void read(Slab packet, int length) {
        check(length >= SIZE, "a packet is shorter than its header");
        long control = packet.get(0);
        long command = packet.get(32);
        long version = field(command, 0, 1);
        check(
                field(control, 0, 1) == CONTROL_VERSION
                        && (version == OPERATION_VERSION || version == ANNOUNCED_VERSION),
                "a packet has an unknown version");
        check(packet.get(8) == OWN_INDEX, "a packet names a connection that was not announced");
        type = (int) field(control, 1, 1);
        segmentLength = (int) field(control, 2, 2);
        segmentNumber = field(control, 4, 4);
        id = packet.get(16);
        place = (int) field(packet.get(24), 0, 1) >> (LITTLE_ENDIAN ? 0 : 6) & LAST;
        operation = (int) field(command, 2, 1);
        total = packet.get(40);
        boolean hasData = (field(command, 4, 4) & HAS_DATA) != 0;
        flags = (operation == TAGGED ? Flags.TAGGED : 0) | (hasData ? Flags.DATA : 0);
        data = hasData ? packet.get(48) : 0;
        tag = operation == MESSAGE ? 0 : packet.get(56);
    }

    static void write(Packet to, int type, long id, Outbound message) {
        boolean tagged = (message.flags() & Flags.TAGGED) != 0;
        write(
                to,
                type,
                id,
                tagged ? TAGGED : MESSAGE,
                message.length(),
                message.flags(),
                message.data(),
                message.tag());
    }

    static void write(Packet to, int type, long id, int operation, long total, int flags, long data, long tag) {
        to.set(0, control(type));
        to.set(16, id);
        to.set(24, 0);
        to.set(32, command(operation, flags));
        to.set(40, total);
        to.set(48, data);
        to.set(56, tag);
    }

    static void writeSegment(Packet to, long id, Outbound message, long number, int length, int place) {
        write(to, SEGMENT, id, message);
        to.set(0, control(SEGMENT) | at(length, 2, 2) | at(number, 4, 4));
        to.set(24, at(LITTLE_ENDIAN ? place : place << 6, 0, 1));
    }

    static void address(Packet to, int index) {
        to.set(8, index);
    }

    /** Makes an eager packet of a tagged message that came without a header. */
    static void supply(Slab to, long length, int flags, long data, long tag) {
        to.set(0, control(EAGER));
        to.set(8, OWN_INDEX);
        to.set(32, command(TAGGED, flags));
        to.set(40, length);
        to.set(48, data);
        to.set(56, tag);
    }

    /** Writes the only range of a packet, and clears the room for the others. */
    static void writeRange(Packet to, long address, long length, long key) {
        to.set(SIZE, address);
        to.set(SIZE + 8, length);
        to.set(SIZE + 16, key);
        for (int at = RANGE_SIZE; at < RANGES_SIZE; at += Long.BYTES) {
            to.set(SIZE + at, 0);
        }
    }

    /** The unsigned number in {@code size} bytes, at most four, from {@code offset} in a word. */
    static long field(long word, int offset, int size) {
        return (word >>> shift(offset, size)) & ((1L << (Byte.SIZE * size)) - 1);
    }

    /** A word that has only that field. */
    static long at(long value, int offset, int size) {
        return (value & ((1L << (Byte.SIZE * size)) - 1)) << shift(offset, size);
    }

    /** Turns a number of four bytes to or from network order. */
    static int bigEndian(int value) {
        return LITTLE_ENDIAN ? Integer.reverseBytes(value) : value;
    }

    static void check(boolean holds, String complaint) {
        if (!holds) {
            throw new FabricException(ErrorCode.PROTOCOL, complaint);
        }
    }

    private static long control(int type) {
        return at(CONTROL_VERSION, 0, 1) | at(type, 1, 1);
    }

    private static long command(int operation, int flags) {
        return at(OPERATION_VERSION, 0, 1) | at(operation, 2, 1) | at((flags & Flags.DATA) != 0 ? HAS_DATA : 0, 4, 4);
    }

    private static int shift(int offset, int size) {
        return Byte.SIZE * (LITTLE_ENDIAN ? offset : Long.BYTES - offset - size);
    }
}
