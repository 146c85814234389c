package dev.weft.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Copies between buffers. Below the handles a buffer is an {@code Object} that is a {@code byte[]} or a {@link
 * MemorySegment}, because wrapping either would allocate.
 *
 * <p>A copy throws {@link IllegalStateException} if a segment is closed, {@link WrongThreadException} if it belongs to
 * another thread, and {@link InternalError} if it maps a file that was truncated.
 */
public final class Buffers {
    private static final Class<? extends MemorySegment> OFF_HEAP = MemorySegment.NULL.getClass();

    private Buffers() {}

    /** The buffer as a segment that the system can read or write, or null if it is on the heap. */
    public static @Nullable MemorySegment asNative(@Nullable Object buffer) {
        return OFF_HEAP.isInstance(buffer) ? (MemorySegment) buffer : null;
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
