package dev.weft.rxm;

import dev.weft.api.Flags;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;

/** The idle packets of an endpoint, by size. Connections share them, so that a quiet one has none. */
final class Packets {
    private static final int SMALLEST = 128;
    private static final int MOST_IDLE_BYTES = 4 << 20;

    private final List<ArrayDeque<Packet>> bySize =
            Stream.generate(ArrayDeque<Packet>::new).limit(Integer.SIZE).toList();
    private int idleBytes;

    Packet take(int payload) {
        int size = sizeOf(payload);
        Packet packet = bySize.get(size).pollLast();
        if (packet == null) {
            packet = new Packet(1 << size);
        } else {
            idleBytes -= packet.bytes.length;
        }
        packet.length = Header.SIZE + payload;
        return packet;
    }

    void give(Packet packet) {
        packet.owner = null;
        packet.level = Flags.NONE;
        int size = sizeOf(packet.bytes.length - Header.SIZE);
        if (idleBytes < MOST_IDLE_BYTES || evictAllBut(size)) {
            idleBytes += packet.bytes.length;
            bySize.get(size).addLast(packet);
        }
    }

    /** Makes room, or a burst of one size would keep every other out for good. Returns whether it could. */
    private boolean evictAllBut(int kept) {
        for (int size = bySize.size() - 1; size >= 0; size--) {
            ArrayDeque<Packet> idle = bySize.get(size);
            while (size != kept && idleBytes >= MOST_IDLE_BYTES && !idle.isEmpty()) {
                idleBytes -= idle.removeFirst().bytes.length;
            }
        }
        return idleBytes < MOST_IDLE_BYTES;
    }

    private static int sizeOf(int payload) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(payload, SMALLEST) - 1);
    }
}
