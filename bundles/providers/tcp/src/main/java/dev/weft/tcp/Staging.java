package dev.weft.tcp;

import dev.weft.engine.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;

/** A connection's buffer for one direction. It starts small and doubles while traffic fills it. */
final class Staging {
    /** About what the kernel moves as one packet, before any card cuts it up. A write of just over this costs two. */
    static final int PACKET = 65_456;

    private static final int SMALLEST = PACKET / 16;
    private static final int LARGEST = PACKET * 4;

    /**
     * How much all buffers together may still grow. By default the JVM has as much direct memory as heap, and a request
     * for more than that takes it half a second to refuse.
     */
    private static final AtomicLong ALLOWANCE =
            new AtomicLong(Runtime.getRuntime().maxMemory() / 4);

    private ByteBuffer bytes;
    private Slab memory;

    Staging(ByteOrder order) throws IOException {
        bytes = allocate(SMALLEST).order(order);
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
        int more = bytes.capacity();
        if (more == LARGEST || ALLOWANCE.get() < more) {
            return false;
        }
        ByteBuffer larger;
        try {
            larger = allocate(2 * more).order(bytes.order());
        } catch (IOException _) {
            return false;
        }
        ALLOWANCE.addAndGet(-more);
        memory = new Slab(MemorySegment.ofBuffer(larger));
        bytes = larger.put(bytes.flip());
        return true;
    }

    /** Lets others grow in its place. Called once. */
    void release() {
        ALLOWANCE.addAndGet(bytes.capacity() - SMALLEST);
    }

    private static ByteBuffer allocate(int size) throws IOException {
        try {
            return ByteBuffer.allocateDirect(size);
        } catch (OutOfMemoryError e) {
            ALLOWANCE.set(0);
            throw new IOException(e.getMessage(), e);
        }
    }
}
