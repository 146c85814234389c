package dev.weft.tcp;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The control message that each side sends first. Its numbers are big-endian.
 *
 * <pre>
 *  0  version, 3          1  type            2  length of the data from 32 on: 8, or 0 in a rejection
 * 24  the number 1 in the sender's byte order
 * 32  RDM version: 1 with rendezvous, and bit 7 in an accept that means it
 * 33  features; bit 0: the sender cannot be connected to
 * 34  the connector's listening port     36  the sender's process id
 * </pre>
 *
 * @param order the byte order of the frames that follow
 */
record Greeting(Type type, boolean rendezvous, boolean listens, int port, int pid, ByteOrder order) {
    static final int HEADER = 32;
    static final int LONGEST = HEADER + 256;

    private static final int VERSION = 3;
    private static final int RDM_DATA = 8;
    private static final int RENDEZVOUS = 1;
    private static final int CONFIRMED = 0x80;
    private static final int OWN_PID = (int) ProcessHandle.current().pid();

    enum Type {
        REQUEST(0),
        ACCEPT(1),
        REJECT(6);

        private final int code;

        Type(int code) {
            this.code = code;
        }
    }

    static Greeting request(int port) {
        return new Greeting(Type.REQUEST, true, true, port, OWN_PID, ByteOrder.nativeOrder());
    }

    Greeting answer(Type answer) {
        return new Greeting(answer, rendezvous, true, port, OWN_PID, order);
    }

    /** The length of the whole message, given its header. */
    static int lengthOf(ByteBuffer header) throws ProtocolException {
        if (header.get(0) != VERSION) {
            throw new ProtocolException("it speaks version " + header.get(0) + " of the protocol, not " + VERSION);
        }
        int length = HEADER + Short.toUnsignedInt(header.getShort(2));
        if (typeOf(header) == Type.REJECT ? length > LONGEST : length != HEADER + RDM_DATA) {
            throw new ProtocolException("its greeting has " + (length - HEADER) + " bytes of data, so it is not RDM");
        }
        return length;
    }

    static Greeting decode(ByteBuffer bytes) throws ProtocolException {
        Type type = typeOf(bytes);
        if (type == Type.REJECT) {
            return new Greeting(type, false, true, 0, 0, ByteOrder.nativeOrder());
        }
        int version = Byte.toUnsignedInt(bytes.get(32));
        boolean rendezvous = type == Type.REQUEST ? version >= RENDEZVOUS : version == (RENDEZVOUS | CONFIRMED);
        boolean sameOrder = bytes.duplicate().order(ByteOrder.nativeOrder()).getLong(24) == 1;
        return new Greeting(
                type,
                rendezvous,
                (bytes.get(33) & 1) == 0,
                Short.toUnsignedInt(bytes.getShort(34)),
                bytes.getInt(36),
                sameOrder ? ByteOrder.nativeOrder() : ByteOrder.BIG_ENDIAN);
    }

    ByteBuffer encode() {
        ByteBuffer bytes = ByteBuffer.allocate(type == Type.REJECT ? HEADER : HEADER + RDM_DATA);
        bytes.put(0, (byte) VERSION).put(1, (byte) type.code);
        if (type != Type.REJECT) {
            int version = !rendezvous ? 0 : type == Type.ACCEPT ? RENDEZVOUS | CONFIRMED : RENDEZVOUS;
            bytes.putShort(2, (short) RDM_DATA).put(32, (byte) version);
            bytes.putShort(34, (short) port).putInt(36, pid);
            bytes.order(ByteOrder.nativeOrder()).putLong(24, 1);
        }
        return bytes;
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
