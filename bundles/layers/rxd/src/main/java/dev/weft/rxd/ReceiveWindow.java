package dev.weft.rxd;

import dev.weft.api.FabricException;
import dev.weft.engine.Slab;
import org.jspecify.annotations.Nullable;

/** Puts the packets of one lane in order. It keeps those that come early, and those behind one that the sink refuses. */
final class ReceiveWindow {
    private static final int SIZE = SendWindow.SIZE;

    private final Packets packets;
    private final Assembler assembler;
    private @Nullable Packet[] ring = {};

    /** The next to be taken in. */
    private long expected;

    /** One past the last that is held, while any is. */
    private long end;

    private int held;

    ReceiveWindow(Packets packets, Assembler assembler) {
        this.packets = packets;
        this.assembler = assembler;
    }

    long expected() {
        return expected;
    }

    /** Whether the packet whose turn it is waits for the sink. */
    boolean isStalled() {
        return held > 0 && ring[place(expected)] != null;
    }

    /** The first sequence number that has not arrived. */
    long firstMissing() {
        long sequence = expected;
        while (held > 0 && sequence != end && ring[place(sequence)] != null) {
            sequence++;
        }
        return sequence;
    }

    /** Returns whether the packet came in its turn, with none before it missing or held. */
    boolean accept(long sequence, Slab bytes, int at, int length) {
        if (sequence == expected && !isStalled() && assembler.take(bytes, at, length)) {
            expected++;
            return held == 0 || drain() == 0;
        }
        keep(sequence, bytes, at, length);
        return false;
    }

    /** Holds the packet for {@link #drain}, unless it is an old one or beyond the window. */
    void keep(long sequence, Slab bytes, int at, int length) {
        if (sequence >= expected && sequence - expected < SIZE) {
            hold(sequence, bytes, at, length);
        }
    }

    /** Passes on the held packets whose turn has come, and returns how many. */
    int drain() {
        int count = 0;
        for (Packet packet; held > 0 && (packet = ring[place(expected)]) != null; count++) {
            if (!assembler.take(packet.bytes, packet.at, packet.length)) {
                break;
            }
            release(expected++, packet);
        }
        return count;
    }

    /** How many words {@link #writeBitmap} writes. */
    int bitmapWords() {
        return held == 0 ? 0 : Math.ceilDiv((int) (end - expected), Long.SIZE);
    }

    /** One bit for each packet from the expected one on, set if it is held. */
    void writeBitmap(Slab bytes, int at) {
        for (int word = 0; word < bitmapWords(); word++) {
            long bits = 0;
            for (int bit = 0; bit < Long.SIZE; bit++) {
                bits |= ring[place(expected + (long) word * Long.SIZE + bit)] == null ? 0 : 1L << bit;
            }
            bytes.set(at + word * Long.BYTES, bits);
        }
    }

    void abandon(FabricException cause) {
        for (long sequence = expected; held > 0; sequence++) {
            Packet packet = ring[place(sequence)];
            if (packet != null) {
                release(sequence, packet);
            }
        }
        assembler.abandon(cause);
    }

    private void hold(long sequence, Slab bytes, int at, int length) {
        if (ring.length == 0) {
            ring = new Packet[SIZE];
        }
        Packet copy = ring[place(sequence)] == null ? packets.hold(bytes, at, length) : null;
        if (copy != null) {
            ring[place(sequence)] = copy;
            end = Math.max(end, sequence + 1);
            held++;
        }
    }

    private void release(long sequence, Packet packet) {
        ring[place(sequence)] = null;
        held--;
        packets.release(packet);
    }

    private static int place(long sequence) {
        return (int) sequence & (SIZE - 1);
    }
}
