package dev.weft.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Copies between buffers. Below the handles a buffer is an {@code Object} that is a {@code byte[]} or a {@link
 * MemorySegment}, because wrapping either would allocate.
 *
 * <p>A copy throws {@link IllegalStateException} if a segment is closed, and {@link WrongThreadException} if it belongs
 * to another thread.
 */
public final class Buffers {
    /**
     * The JDK's own code for segments is profiled once for the whole JVM, so any heap segment in the process slows every
     * access. A test against this constant tells the JIT the class, and makes that profile irrelevant.
     */
    private static final Class<? extends MemorySegment> OFF_HEAP = MemorySegment.NULL.getClass();

    private static final VarHandle SEGMENT_WORD = JAVA_LONG_UNALIGNED.varHandle();

    private Buffers() {}

    /** Returns this native segment, with its class made known to the JIT. */
    public static MemorySegment offHeap(MemorySegment segment) {
        return OFF_HEAP.cast(segment);
    }

    /** The buffer as a segment that the system can read or write, or null if it is on the heap. */
    public static @Nullable MemorySegment asNative(@Nullable Object buffer) {
        return OFF_HEAP.isInstance(buffer) ? (MemorySegment) buffer : null;
    }

    /** Copies from any buffer to native memory. */
    public static void copyOut(Object from, long fromOffset, MemorySegment to, long toOffset, long length) {
        if (length == Long.BYTES && OFF_HEAP.isInstance(from)) {
            SEGMENT_WORD.set(offHeap(to), toOffset, (long) SEGMENT_WORD.get((MemorySegment) from, fromOffset));
        } else {
            copy(from, fromOffset, to, toOffset, length);
        }
    }

    /** Copies from native memory to any buffer. */
    public static void copyIn(MemorySegment from, long fromOffset, Object to, long toOffset, long length) {
        if (length == Long.BYTES && OFF_HEAP.isInstance(to)) {
            SEGMENT_WORD.set((MemorySegment) to, toOffset, (long) SEGMENT_WORD.get(offHeap(from), fromOffset));
        } else {
            copy(from, fromOffset, to, toOffset, length);
        }
    }

    /** Copies between any two buffers. */
    public static void copy(Object from, long fromOffset, Object to, long toOffset, long length) {
        if (from instanceof byte[] source) {
            if (to instanceof byte[] target) {
                System.arraycopy(source, (int) fromOffset, target, (int) toOffset, (int) length);
            } else {
                MemorySegment.copy(source, (int) fromOffset, (MemorySegment) to, JAVA_BYTE, toOffset, (int) length);
            }
        } else if (to instanceof byte[] target) {
            MemorySegment.copy((MemorySegment) from, JAVA_BYTE, fromOffset, target, (int) toOffset, (int) length);
        } else {
            MemorySegment.copy((MemorySegment) from, fromOffset, (MemorySegment) to, toOffset, length);
        }
    }
}
