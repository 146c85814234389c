package dev.weft.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.weft.spi.Buffers;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** The 64-bit words of a mapped file, in each memory ordering that is needed. */
final class Words {
    private static final VarHandle ATOMIC = JAVA_LONG.varHandle();

    /** Every offset is aligned, but plain accesses need not pay for checking that. */
    private static final VarHandle PLAIN = JAVA_LONG_UNALIGNED.varHandle();

    private Words() {}

    static long get(MemorySegment file, long offset) {
        return (long) PLAIN.get(Buffers.offHeap(file), offset);
    }

    static void set(MemorySegment file, long offset, long value) {
        PLAIN.set(Buffers.offHeap(file), offset, value);
    }

    static long getAcquire(MemorySegment file, long offset) {
        return (long) ATOMIC.getAcquire(Buffers.offHeap(file), offset);
    }

    static void setRelease(MemorySegment file, long offset, long value) {
        ATOMIC.setRelease(Buffers.offHeap(file), offset, value);
    }

    static boolean compareAndSet(MemorySegment file, long offset, long expected, long value) {
        return ATOMIC.compareAndSet(Buffers.offHeap(file), offset, expected, value);
    }
}
