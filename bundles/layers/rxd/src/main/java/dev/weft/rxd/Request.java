package dev.weft.rxd;

import dev.weft.engine.Ranges;
import dev.weft.engine.Slab;

/**
 * The header of an operation's first packet. After the 16 bytes that every packet has:
 *
 * <pre>
 * with HAS_TAG     tag (8)
 * with HAS_DATA    completion data (8)
 * unless INLINE    length (8), packets (8), transfer (4), ranges (1), padding (3)
 * RMA and atomics  for each range: address (8), length (8), key (8)
 * atomics          type (4), operation (4)
 * </pre>
 */
final class Request {
    static final int EXTENT_SIZE = 24;
    private static final int RANGE_SIZE = 24;

    int type;
    int flags;
    long tag;
    long data;

    /** Of the whole operation. Read from an inline packet, it is what follows the header. */
    long length;

    long packets;
    int transfer;
    int rangeCount;

    /** Address, length and key of each. */
    final long[] ranges = new long[3 * Ranges.MOST];

    int atomicType;
    int atomicOperation;

    static boolean startsOperation(int type) {
        return type <= Wire.READ || type == Wire.WRITE || (type >= Wire.ATOMIC && type <= Wire.ATOMIC_COMPARE);
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    int size() {
        return Wire.BASE_SIZE
                + (has(Wire.HAS_TAG) ? Long.BYTES : 0)
                + (has(Wire.HAS_DATA) ? Long.BYTES : 0)
                + (has(Wire.INLINE) ? 0 : EXTENT_SIZE)
                + (type >= Wire.READ ? rangeCount * RANGE_SIZE : 0)
                + (type >= Wire.ATOMIC ? Long.BYTES : 0);
    }

    void write(Slab bytes, int start) {
        Wire.start(bytes, start, type, flags);
        int at = start + Wire.BASE_SIZE;
        if (has(Wire.HAS_TAG)) {
            bytes.set(at, tag);
            at += Long.BYTES;
        }
        if (has(Wire.HAS_DATA)) {
            bytes.set(at, data);
            at += Long.BYTES;
        }
        if (!has(Wire.INLINE)) {
            bytes.set(at, length);
            bytes.set(at + 8, packets);
            bytes.set(at + 16, 0);
            Wire.setInt(bytes, at + 16, transfer);
            Wire.setByte(bytes, at + 20, rangeCount);
            at += EXTENT_SIZE;
        }
        for (int word = 0; type >= Wire.READ && word < 3 * rangeCount; word++, at += Long.BYTES) {
            bytes.set(at, ranges[word]);
        }
        if (type >= Wire.ATOMIC) {
            Wire.setInt(bytes, at, atomicType);
            Wire.setInt(bytes, at + Integer.BYTES, atomicOperation);
        }
    }

    /** Reads a packet of {@code size} bytes, and returns how many are header. Throws if that is malformed. */
    int read(Slab bytes, int start, int size) {
        type = Wire.type(bytes, start);
        flags = Wire.flags(bytes, start);
        rangeCount = has(Wire.INLINE) ? 1 : 0;
        checkFits(size);
        int at = start + Wire.BASE_SIZE;
        tag = has(Wire.HAS_TAG) ? bytes.get(at) : 0;
        at += has(Wire.HAS_TAG) ? Long.BYTES : 0;
        data = has(Wire.HAS_DATA) ? bytes.get(at) : 0;
        at += has(Wire.HAS_DATA) ? Long.BYTES : 0;
        if (!has(Wire.INLINE)) {
            length = bytes.get(at);
            packets = bytes.get(at + 8);
            transfer = Wire.getInt(bytes, at + 16);
            rangeCount = Wire.getByte(bytes, at + 20);
            at += EXTENT_SIZE;
            checkFits(size);
        }
        for (int word = 0; type >= Wire.READ && word < 3 * rangeCount; word++, at += Long.BYTES) {
            ranges[word] = bytes.get(at);
        }
        if (type >= Wire.ATOMIC) {
            atomicType = Wire.getInt(bytes, at);
            atomicOperation = Wire.getInt(bytes, at + Integer.BYTES);
            at += Long.BYTES;
        }
        if (has(Wire.INLINE)) {
            length = size - (long) (at - start);
        } else if (length < 0) {
            throw Wire.malformed("an operation of " + Long.toUnsignedString(length) + " bytes");
        }
        return at - start;
    }

    private void checkFits(int size) {
        if (!startsOperation(type)) {
            throw Wire.malformed("a packet of the unknown type " + type);
        } else if (type >= Wire.READ && rangeCount > Ranges.MOST) {
            throw Wire.malformed("a request for " + rangeCount + " ranges");
        } else if (size() > size) {
            throw Wire.malformed("a packet of " + size + " bytes with a header of " + size());
        }
    }
}
