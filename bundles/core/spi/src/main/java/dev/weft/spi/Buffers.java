package dev.weft.spi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.weft.api.BufferList;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies between buffers. Below the handles a buffer is an {@code Object} that is a {@code byte[]}, a {@link
 * MemorySegment} or a {@link BufferList}, because wrapping them would allocate.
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
        if (from instanceof BufferList || to instanceof BufferList) {
            copyPieces(from, fromOffset, to, toOffset, length);
        } else if (from instanceof byte[] source) {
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

    private static void copyPieces(Object from, long fromOffset, Object to, long toOffset, long length) {
        boolean gathering = from instanceof BufferList;
        List<MemorySegment> pieces = ((BufferList) (gathering ? from : to)).pieces();
        long skip = gathering ? fromOffset : toOffset;
        long done = 0;
        for (int i = 0; done < length; i++) {
            MemorySegment piece = pieces.get(i);
            long count = Math.min(length - done, piece.byteSize() - skip);
            if (count > 0 && gathering) {
                copy(piece, skip, to, toOffset + done, count);
            } else if (count > 0) {
                copy(from, fromOffset + done, piece, skip, count);
            }
            done += Math.max(0, count);
            skip = Math.max(0, skip - piece.byteSize());
        }
    }
}
