package dev.weft.tcp;

import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The header of a frame, as last read. All numbers are in the connection's byte order.
 *
 * <pre>
 *  0  version, 3     1  operation      2  flags         4  operation data     5  RMA segments
 *  6  header length  7  frame counter  8  frame length, header included
 * 16  words: [data], then the tag (tagged, ready to send), then the message's length (ready to send)
 * </pre>
 */
final class Frame {
    static final int BASE = 16;
    static final int LONGEST_HEADER = BASE + 3 * Long.BYTES;

    static final int MESSAGE = 0;
    static final int TAGGED = 1;
    static final int READY_TO_SEND = 5;
    static final int CLEAR_TO_SEND = 6;
    static final int RENDEZVOUS_DATA = 7;

    /** As the operation data of {@link #MESSAGE}. */
    static final int ACKNOWLEDGEMENT = 2;

    private static final int VERSION = 3;
    private static final int HAS_DATA = 0x1;
    private static final int WANTS_ACKNOWLEDGEMENT = 0x4 | 0x8;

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

    /** Reads and checks the header at an index, unless it has not all arrived before {@code end}. */
    boolean read(ByteBuffer bytes, int at, int end) throws ProtocolException {
        if (end - at < BASE) {
            return false;
        }
        operation = bytes.get(at + 1);
        int wireFlags = bytes.getShort(at + 2);
        operationData = Byte.toUnsignedInt(bytes.get(at + 4));
        headerLength = Byte.toUnsignedInt(bytes.get(at + 6));
        long frameLength = bytes.getLong(at + 8);
        payloadLength = frameLength - headerLength;
        wantsAcknowledgement = (wireFlags & WANTS_ACKNOWLEDGEMENT) != 0;
        flags = (hasTag(operation) ? Flags.TAGGED : 0)
                | (hasEnvelope(operation) && (wireFlags & HAS_DATA) != 0 ? Flags.DATA : 0);
        check(bytes.get(at), bytes.get(at + 5), frameLength);
        if (end - at < headerLength) {
            return false;
        }
        int tagAt = at + BASE + ((flags & Flags.DATA) != 0 ? Long.BYTES : 0);
        data = (flags & Flags.DATA) != 0 ? bytes.getLong(at + BASE) : 0;
        tag = hasTag(operation) ? bytes.getLong(tagAt) : 0;
        announcedLength = operation == READY_TO_SEND ? bytes.getLong(tagAt + Long.BYTES) : 0;
        if (announcedLength < 0) {
            throw new ProtocolException("it announces a message of " + announcedLength + " bytes");
        }
        return true;
    }

    /** Appends a header. The message gives the envelope and the length, where the operation has them. */
    static void write(ByteBuffer bytes, int operation, int operationData, int counter, @Nullable Outbound message) {
        int flags = message != null && hasEnvelope(operation) ? message.flags() : 0;
        int headerLength = headerLength(operation, flags);
        long payloadLength = message == null || operation == READY_TO_SEND ? 0 : message.length();
        bytes.put((byte) VERSION).put((byte) operation).putShort((short) ((flags & Flags.DATA) != 0 ? HAS_DATA : 0));
        bytes.put((byte) operationData).put((byte) 0).put((byte) headerLength).put((byte) counter);
        bytes.putLong(headerLength + payloadLength);
        if (message == null) {
            return;
        }
        if ((flags & Flags.DATA) != 0) {
            bytes.putLong(message.data());
        }
        if (hasTag(operation)) {
            bytes.putLong(message.tag());
        }
        if (operation == READY_TO_SEND) {
            bytes.putLong(message.length());
        }
    }

    private void check(int version, int segments, long frameLength) throws ProtocolException {
        if (version != VERSION) {
            throw new ProtocolException("it sent a frame of version " + version + ", not " + VERSION);
        }
        boolean control = operation == READY_TO_SEND || operation == CLEAR_TO_SEND;
        if (!(control || hasEnvelope(operation) || operation == RENDEZVOUS_DATA) || segments != 0) {
            throw new ProtocolException("it asked for operation " + operation + ", which this endpoint does not offer");
        }
        if (operation == MESSAGE && operationData == ACKNOWLEDGEMENT) {
            throw new ProtocolException("it sent an acknowledgement that nobody asked for");
        }
        if (headerLength != headerLength(operation, flags)
                || frameLength < headerLength
                || (control && payloadLength != 0)) {
            throw new ProtocolException("its frame of operation " + operation + " has a header of " + headerLength
                    + " bytes and a length of " + frameLength);
        }
    }

    private static int headerLength(int operation, int flags) {
        int words = ((flags & Flags.DATA) != 0 ? 1 : 0)
                + (hasTag(operation) ? 1 : 0)
                + (operation == READY_TO_SEND ? 1 : 0);
        return BASE + words * Long.BYTES;
    }

    private static boolean hasTag(int operation) {
        return operation == TAGGED || operation == READY_TO_SEND;
    }

    private static boolean hasEnvelope(int operation) {
        return operation == MESSAGE || hasTag(operation);
    }
}
