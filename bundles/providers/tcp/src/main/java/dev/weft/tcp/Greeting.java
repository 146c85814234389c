package dev.weft.tcp;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.Stream;

/**
 * The control message that each side sends first.
 *
 * <pre>
 *  0  version, 3          1  type            2  length of the connection data, big-endian
 *  8  a {@link Mark}, where C writes zeros and reads nothing
 * 24  the number 1 in the sender's byte order, or 0 in a rejection
 * 32  the connection data
 * </pre>
 */
final class Greeting {
    static final int HEADER = 32;
    static final int MOST_DATA = 256;
    static final int LONGEST = HEADER + MOST_DATA;

    private static final int VERSION = 3;

    enum Type {
        REQUEST(0),
        ACCEPT(1),
        REJECT(6);

        private final int code;

        Type(int code) {
            this.code = code;
        }
    }

    /** Which of Weft's endpoints sent it, as eight letters. */
    enum Mark {
        NONE(0),
        /** "weft-msg" */
        CONNECTED(0x776566742d6d7367L),
        /** "weft-rdm" */
        RDM(0x776566742d72646dL);

        private final long code;

        Mark(long code) {
            this.code = code;
        }
    }

    final Type type;
    final Mark mark;
    final byte[] data;

    /** The byte order of the frames that follow a greeting which was received. */
    final ByteOrder order;

    Greeting(Type type, byte[] data) {
        this(type, Mark.NONE, data);
    }

    Greeting(Type type, Mark mark, byte[] data) {
        this(type, mark, data, ByteOrder.nativeOrder());
    }

    private Greeting(Type type, Mark mark, byte[] data, ByteOrder order) {
        this.mark = mark;
        this.type = type;
        this.data = data;
        this.order = order;
    }

    /** The length of the whole message, given its header. */
    static int lengthOf(ByteBuffer header) throws ProtocolException {
        if (header.get(0) != VERSION) {
            throw new ProtocolException("it speaks version " + header.get(0) + " of the protocol, not " + VERSION);
        }
        typeOf(header);
        int length = Short.toUnsignedInt(header.getShort(2));
        if (length > MOST_DATA) {
            throw new ProtocolException("its greeting has " + length + " bytes of data, and the limit is " + MOST_DATA);
        }
        return HEADER + length;
    }

    static Greeting decode(ByteBuffer bytes) throws ProtocolException {
        byte[] data = new byte[lengthOf(bytes) - HEADER];
        bytes.get(HEADER, data);
        boolean sameOrder = bytes.duplicate().order(ByteOrder.nativeOrder()).getLong(24) == 1;
        Mark mark = Stream.of(Mark.values())
                .filter(each -> each.code == bytes.getLong(8))
                .findAny()
                .orElse(Mark.NONE);
        return new Greeting(typeOf(bytes), mark, data, sameOrder ? ByteOrder.nativeOrder() : ByteOrder.BIG_ENDIAN);
    }

    ByteBuffer encode() {
        return ByteBuffer.allocate(HEADER + data.length)
                .put(0, (byte) VERSION)
                .put(1, (byte) type.code)
                .putShort(2, (short) data.length)
                .putLong(8, mark.code)
                .put(HEADER, data)
                .order(ByteOrder.nativeOrder())
                .putLong(24, type == Type.REJECT ? 0 : 1);
    }

    private static Type typeOf(ByteBuffer bytes) throws ProtocolException {
        for (Type type : Type.values()) {
            if (type.code == bytes.get(1)) {
                return type;
            }
        }
        throw new ProtocolException("its greeting is of the unknown type " + bytes.get(1));
    }
}
