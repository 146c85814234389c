package dev.weft.tcp;

import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * The connection data of reliable datagram endpoints. Its numbers are big-endian.
 *
 * <pre>
 * 0  version: 1 with rendezvous, and bit 7 in an accept that means it
 * 1  features; bit 0: the sender cannot be connected to
 * 2  the connector's listening port     4  the sender's process id
 * </pre>
 *
 * @param weft whether the greeting has Weft's mark, so that untagged messages can go by rendezvous too
 */
record RdmTerms(boolean rendezvous, boolean weft, boolean listens, int port, int pid) {
    private static final int LENGTH = 8;
    private static final int RENDEZVOUS = 1;
    private static final int CONFIRMED = 0x80;
    private static final int OWN_PID = (int) ProcessHandle.current().pid();

    static Greeting request(int port) {
        return new RdmTerms(true, true, true, port, OWN_PID).in(Greeting.Type.REQUEST);
    }

    static RdmTerms of(Greeting greeting) throws ProtocolException {
        if (greeting.mark == Greeting.Mark.CONNECTED) {
            throw new ProtocolException("it is a connected endpoint, not RDM");
        } else if (greeting.data.length != LENGTH) {
            throw new ProtocolException(
                    "its greeting has " + greeting.data.length + " bytes of data, so it is not RDM");
        }
        ByteBuffer bytes = ByteBuffer.wrap(greeting.data);
        int version = Byte.toUnsignedInt(bytes.get(0));
        return new RdmTerms(
                greeting.type == Greeting.Type.REQUEST ? version >= RENDEZVOUS : version == (RENDEZVOUS | CONFIRMED),
                greeting.mark == Greeting.Mark.RDM,
                (bytes.get(1) & 1) == 0,
                Short.toUnsignedInt(bytes.getShort(2)),
                bytes.getInt(4));
    }

    Greeting answer(Greeting.Type type) {
        return new RdmTerms(rendezvous, weft, true, port, OWN_PID).in(type);
    }

    Greeting in(Greeting.Type type) {
        int version = !rendezvous ? 0 : type == Greeting.Type.ACCEPT ? RENDEZVOUS | CONFIRMED : RENDEZVOUS;
        ByteBuffer bytes = ByteBuffer.allocate(LENGTH).put((byte) version).put((byte) (listens ? 0 : 1));
        return new Greeting(
                type,
                weft ? Greeting.Mark.RDM : Greeting.Mark.NONE,
                bytes.putShort((short) port).putInt(pid).array());
    }
}
