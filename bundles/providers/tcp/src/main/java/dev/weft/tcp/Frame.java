package dev.weft.tcp;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Ranges;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * The header of a frame, as last read. All numbers are in the connection's byte order.
 *
 * <pre>
 *  0  version, 3     1  operation      2  flags         4  operation data     5  RMA segments
 *  6  header length  7  frame counter  8  frame length, header included
 * 16  words: [data], then the tag (tagged, ready to send), then the message's length (ready to send),
 *     or an address, a length and a key for each segment (read, write)
 * </pre>
 */
final class Frame {
    static final int BASE = 16;

    /** Of those written here, which have one segment at most. */
    static final int LONGEST_HEADER = BASE + 4 * Long.BYTES;

    static final int MESSAGE = 0;
    static final int TAGGED = 1;
    static final int READ = 2;
    static final int RESPONSE = 3;
    static final int WRITE = 4;
    static final int READY_TO_SEND = 5;
    static final int CLEAR_TO_SEND = 6;
    static final int RENDEZVOUS_DATA = 7;

    /** As the operation data of {@link #MESSAGE}. */
    static final int ACKNOWLEDGEMENT = 2;

    private static final int VERSION = 3;
    private static final int SEGMENT = 3 * Long.BYTES;
    private static final int HAS_DATA = 0x1;
    private static final int ACKNOWLEDGE = 0x4;
    private static final int COMMIT = 0x8;

    /** Up to libfabric 1.19, a {@link #MESSAGE} with this flag stands for a {@link #TAGGED} one. */
    private static final int HAS_TAG = 0x80;

    /** Only between two of Weft's endpoints: a {@link #READY_TO_SEND} whose tag means nothing. */
    private static final int UNTAGGED = 0x4000;

    // Sets of operations, with a bit for each.
    private static final int WITH_DATA = 1 << MESSAGE | 1 << TAGGED | 1 << WRITE | 1 << READY_TO_SEND;
    private static final int WITH_TAG = 1 << TAGGED | 1 << READY_TO_SEND;
    private static final int WITH_SEGMENTS = 1 << READ | 1 << WRITE;
    private static final int WITHOUT_PAYLOAD = 1 << READ | 1 << READY_TO_SEND | 1 << CLEAR_TO_SEND;

    int operation;
    int operationData;
    int headerLength;
    long payloadLength;
    boolean wantsAcknowledgement;

    /** As the engine has them. */
    int flags;

    long tag;
    long data;
    long announcedLength;
    final Ranges ranges = new Ranges();

    /** Reads and checks the header at an index, unless it has not all arrived before {@code end}. */
    boolean read(ByteBuffer bytes, int at, int end) throws ProtocolException {
        if (end - at < BASE) {
            return false;
        }
        int wireFlags = bytes.getShort(at + 2);
        operation = bytes.get(at + 1);
        if (operation == MESSAGE && (wireFlags & HAS_TAG) != 0) {
            operation = TAGGED;
        }
        operationData = Byte.toUnsignedInt(bytes.get(at + 4));
        int segments = Byte.toUnsignedInt(bytes.get(at + 5));
        headerLength = Byte.toUnsignedInt(bytes.get(at + 6));
        long frameLength = bytes.getLong(at + 8);
        payloadLength = frameLength - headerLength;
        wantsAcknowledgement = (wireFlags & (ACKNOWLEDGE | COMMIT)) != 0;
        boolean hasData = isIn(WITH_DATA, operation) && (wireFlags & HAS_DATA) != 0;
        boolean tagged = operation == TAGGED || (operation == READY_TO_SEND && (wireFlags & UNTAGGED) == 0);
        flags = (tagged ? Flags.TAGGED : 0) | (hasData ? Flags.DATA : 0);
        check(bytes.get(at), hasData, segments, frameLength);
        if (end - at < headerLength) {
            return false;
        }
        int next = at + BASE + (hasData ? Long.BYTES : 0);
        data = hasData ? bytes.getLong(at + BASE) : 0;
        tag = tagged ? bytes.getLong(next) : 0;
        announcedLength = operation == READY_TO_SEND ? bytes.getLong(next + Long.BYTES) : 0;
        if (announcedLength < 0) {
            throw new ProtocolException("it announces a message of " + announcedLength + " bytes");
        }
        if (isIn(WITH_SEGMENTS, operation)) {
            readSegments(bytes, next, segments);
        }
        return true;
    }

    boolean isMessage() {
        return operation == TAGGED || (operation == MESSAGE && operationData != ACKNOWLEDGEMENT);
    }

    boolean isAcknowledgement() {
        return operation == MESSAGE && operationData == ACKNOWLEDGEMENT;
    }

    /** Appends a header with nothing after it. */
    static void write(ByteBuffer bytes, int operation, int operationData, int counter) {
        writeBase(bytes, operation, 0, operationData, BASE, counter, 0);
    }

    /** Appends the header of a frame that carries, announces or asks for a transfer. */
    static void write(ByteBuffer bytes, int operation, int operationData, int counter, Outbound transfer) {
        boolean hasData = isIn(WITH_DATA, operation) && (transfer.flags() & Flags.DATA) != 0;
        int flags = (hasData ? HAS_DATA : 0) | (operation != READ && transfer.needsAcknowledgement() ? ACKNOWLEDGE : 0);
        if (operation == READY_TO_SEND && (transfer.flags() & Flags.TAGGED) == 0) {
            flags |= UNTAGGED;
        }
        long payloadLength = isIn(WITHOUT_PAYLOAD, operation) ? 0 : transfer.length();
        writeBase(bytes, operation, flags, operationData, headerLength(operation, hasData, 1), counter, payloadLength);
        if (hasData) {
            bytes.putLong(transfer.data());
        }
        if (isIn(WITH_TAG, operation)) {
            bytes.putLong(transfer.tag());
        }
        if (operation == READY_TO_SEND) {
            bytes.putLong(transfer.length());
        } else if (isIn(WITH_SEGMENTS, operation)) {
            bytes.putLong(transfer.address()).putLong(transfer.extent()).putLong(transfer.key());
        }
    }

    private static void writeBase(
            ByteBuffer bytes, int operation, int flags, int operationData, int length, int counter, long payload) {
        bytes.put((byte) VERSION).put((byte) operation).putShort((short) flags);
        bytes.put((byte) operationData).put((byte) (isIn(WITH_SEGMENTS, operation) ? 1 : 0));
        bytes.put((byte) length).put((byte) counter).putLong(length + payload);
    }

    private void check(int version, boolean hasData, int segments, long frameLength) throws ProtocolException {
        if (version != VERSION) {
            throw new ProtocolException("it sent a frame of version " + version + ", not " + VERSION);
        }
        if (operation < MESSAGE || operation > RENDEZVOUS_DATA) {
            throw new ProtocolException("it asked for the unknown operation " + operation);
        }
        // In other frames C leaves the count of whichever read or write last used their memory.
        if (isIn(WITH_SEGMENTS, operation) && (segments == 0 || segments > Ranges.MOST)) {
            throw new ProtocolException("its frame of operation " + operation + " has " + segments + " segments");
        }
        if (headerLength != headerLength(operation, hasData, segments)
                || frameLength < headerLength
                || (isIn(WITHOUT_PAYLOAD, operation) && payloadLength != 0)
                || (isAcknowledgement() && frameLength != BASE)) {
            throw new ProtocolException("its frame of operation " + operation + " has a header of " + headerLength
                    + " bytes and a length of " + frameLength);
        }
    }

    private void readSegments(ByteBuffer bytes, int first, int count) throws ProtocolException {
        ranges.clear();
        try {
            for (int at = first; at < first + count * SEGMENT; at += SEGMENT) {
                ranges.add(bytes.getLong(at), bytes.getLong(at + Long.BYTES), bytes.getLong(at + 2 * Long.BYTES));
            }
        } catch (FabricException e) {
            throw new ProtocolException(e.getMessage());
        }
        if (operation == WRITE && ranges.total() != payloadLength) {
            throw new ProtocolException("it writes " + payloadLength + " bytes to segments of " + ranges.total());
        }
    }

    private static int headerLength(int operation, boolean hasData, int segments) {
        int words = (hasData ? 1 : 0) + (isIn(WITH_TAG, operation) ? 1 : 0) + (operation == READY_TO_SEND ? 1 : 0);
        return BASE + words * Long.BYTES + (isIn(WITH_SEGMENTS, operation) ? segments * SEGMENT : 0);
    }

    private static boolean isIn(int operations, int operation) {
        return (operations >> operation & 1) != 0;
    }
}
