package dev.weft.tcp;

import dev.weft.engine.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A connection's buffer for one direction. It starts small and doubles while traffic fills it. */
final class Staging {
    /** About what the kernel moves as one packet, before any card cuts it up. A write of just over this costs two. */
    static final int PACKET = 65_456;

    private static final int SMALLEST = PACKET / 16;
    private static final int LARGEST = PACKET * 4;

    private ByteBuffer bytes;
    private Slab memory;

    Staging(ByteOrder order) {
        bytes = ByteBuffer.allocateDirect(SMALLEST).order(order);
        memory = new Slab(MemorySegment.ofBuffer(bytes));
    }

    ByteBuffer bytes() {
        return bytes;
    }

    /** The same memory as {@link #bytes}. */
    Slab memory() {
        return memory;
    }

    /** Doubles the buffer, keeping its contents and position, and returns whether it could. */
    boolean grow() {
        if (bytes.capacity() == LARGEST) {
            return false;
        }
        ByteBuffer larger;
        try {
            larger = ByteBuffer.allocateDirect(2 * bytes.capacity()).order(bytes.order());
        } catch (OutOfMemoryError _) {
            return false; // the JVM's limit on direct memory costs only speed
        }
        memory = new Slab(MemorySegment.ofBuffer(larger));
        bytes = larger.put(bytes.flip());
        return true;
    }
}
