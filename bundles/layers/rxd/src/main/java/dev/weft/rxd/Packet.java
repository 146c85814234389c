package dev.weft.rxd;

import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import org.jspecify.annotations.Nullable;

/** A packet that is kept: one that may have to be sent again, or one that came before its turn. */
final class Packet {
    enum State {
        UNSENT,
        FLYING,
        LOST,
        /** The peer keeps it, but has yet to take it in. */
        HELD
    }

    static final int NO_TRANSFER = -1;

    final int id;
    final Slab bytes;
    final int at;
    int length;

    State state = State.UNSENT;
    boolean resent;
    long sentAt;

    /** Its last place in the order of its lane's transmissions. */
    long turn;

    /** The operation that its acknowledgement completes. */
    @Nullable
    Outbound ends;

    /** The {@link Awaited} transfer that it starts. */
    int transfer = NO_TRANSFER;

    Packet(int id, Slab bytes, int at) {
        this.id = id;
        this.bytes = bytes;
        this.at = at;
    }
}
