package dev.weft.rxd;

import dev.weft.engine.Pool;
import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** An endpoint's store of packets. It grows with use. */
final class Packets {
    /** How many packets all peers together may have waiting for their turn. Further ones must be sent again. */
    private static final int MOST_HELD = 8192;

    private static final int PER_SLAB = 8;
    private static final int CACHE_LINE = 64;

    /** The longest packet. */
    final int size;

    private final Pool<Packet> pool = new Pool<>(this::make);
    private @Nullable Slab newest;
    private int held;

    Packets(int size) {
        this.size = size;
    }

    /** The bytes in each data packet but a transfer's last. C places them by this. */
    int segmentSize() {
        return size - Wire.HEADER_SIZE;
    }

    Packet take() {
        return pool.take();
    }

    void give(Packet packet) {
        packet.state = Packet.State.UNSENT;
        packet.resent = false;
        packet.ends = null;
        packet.transfer = Packet.NO_TRANSFER;
        pool.give(packet.id);
    }

    /** A copy of a packet that has arrived, or null if too many are held. */
    @Nullable
    Packet hold(Slab bytes, int at, int length) {
        if (held == MOST_HELD) {
            return null;
        }
        Packet copy = take();
        held++;
        copy.bytes.write(copy.at, bytes.segment(), at, length);
        copy.length = length;
        return copy;
    }

    void release(Packet copy) {
        held--;
        give(copy);
    }

    private Packet make(int id) {
        int stride = Math.ceilDiv(size, CACHE_LINE) * CACHE_LINE;
        if (newest == null || id % PER_SLAB == 0) {
            newest = new Slab(Arena.ofAuto().allocate((long) PER_SLAB * stride, CACHE_LINE));
        }
        return new Packet(id, newest, id % PER_SLAB * stride);
    }
}
