package dev.weft.tcp;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A connection's buffer for one direction. It starts small and doubles while traffic fills it. */
final class Staging {
    private static final int SMALLEST = 4 << 10;
    private static final int LARGEST = 256 << 10;

    private ByteBuffer bytes;
    private MemorySegment memory;

    Staging(ByteOrder order) {
        bytes = ByteBuffer.allocateDirect(SMALLEST).order(order);
        memory = MemorySegment.ofBuffer(bytes);
    }

    ByteBuffer bytes() {
        return bytes;
    }

    /** The same memory as {@link #bytes}. */
    MemorySegment memory() {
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
        memory = MemorySegment.ofBuffer(larger);
        bytes = larger.put(bytes.flip());
        return true;
    }
}
