package dev.weft.link;

import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/**
 * A buffer of a {@link DriverTransport}, and the untagged message in it.
 *
 * <pre>
 *  0  the random number of the sender's route
 *  8  kind (8 bits), flags (8), count of the route's packets (32)
 * 16  tag          24  data          32  length of the whole message
 * 40  the next bytes of the message; or, in an introduction, the sender's address
 * </pre>
 */
final class Packet {
    static final int SIZE = 16 << 10;
    static final int PAYLOAD_AT = 40;
    static final int MOST = SIZE - PAYLOAD_AT;

    static final int INTRODUCTION = 1;
    static final int START = 2;
    static final int CONTINUATION = 3;

    final int id;
    final Slab bytes = new Slab(Arena.ofAuto().allocate(SIZE, Long.BYTES));

    /** With the header. For a receive it is negative until that has ended. */
    int length;

    @Nullable
    PacketRoute route;

    /** The message that ends with this packet. */
    @Nullable
    Outbound ends;

    Packet(int id) {
        this.id = id;
    }

    void head(long route, int kind, int flags, int count, int payloadLength) {
        bytes.set(0, route);
        bytes.set(8, (long) kind << 40 | (long) flags << 32 | Integer.toUnsignedLong(count));
        length = PAYLOAD_AT + payloadLength;
    }

    void describe(Outbound message) {
        bytes.set(16, message.tag());
        bytes.set(24, message.data());
        bytes.set(32, message.length());
    }

    long routeNumber() {
        return bytes.get(0);
    }

    int kind() {
        return (int) (bytes.get(8) >>> 40);
    }

    int flags() {
        return (int) (bytes.get(8) >>> 32) & (Flags.TAGGED | Flags.DATA);
    }

    int count() {
        return (int) bytes.get(8);
    }

    long tag() {
        return bytes.get(16);
    }

    long data() {
        return bytes.get(24);
    }

    long messageLength() {
        return bytes.get(32);
    }

    int payloadLength() {
        return length - PAYLOAD_AT;
    }
}
