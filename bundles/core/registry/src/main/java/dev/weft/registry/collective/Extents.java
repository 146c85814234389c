package dev.weft.registry.collective;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks of the buffers that a collective is given, so that no rank starts what it cannot finish. */
final class Extents {
    private Extents() {}

    /** The bytes of so many elements, or blocks. */
    static long times(long count, long size) {
        long bytes = count * size;
        if ((count | size | bytes) < 0 || Math.multiplyHigh(count, size) != 0) {
            throw new IllegalArgumentException("no buffer holds " + count + " times " + size + " bytes");
        }
        return bytes;
    }

    static MemorySegment readable(@Nullable MemorySegment buffer, long offset, long length) {
        if (buffer == null) {
            throw new IllegalArgumentException("this rank needs a buffer of " + length + " bytes, and gave null");
        }
        Objects.checkFromIndexSize(offset, length, buffer.byteSize());
        return buffer;
    }

    static MemorySegment writable(@Nullable MemorySegment buffer, long offset, long length) {
        MemorySegment checked = readable(buffer, offset, length);
        if (checked.isReadOnly()) {
            throw new IllegalArgumentException("the buffer for the result is read-only");
        }
        return checked;
    }

    static void readable(
            @Nullable MemorySegment buffer, long @Nullable [] offsets, long @Nullable [] lengths, int ranks) {
        long[] places = perRank(offsets, ranks);
        long[] sizes = perRank(lengths, ranks);
        for (int i = 0; i < ranks; i++) {
            readable(buffer, places[i], sizes[i]);
        }
    }

    static void writable(
            @Nullable MemorySegment buffer, long @Nullable [] offsets, long @Nullable [] lengths, int ranks) {
        readable(buffer, offsets, lengths, ranks);
        writable(buffer, 0, 0);
    }

    static long[] perRank(long @Nullable [] values, int ranks) {
        if (values == null || values.length < ranks) {
            throw new IllegalArgumentException("there must be a value for each of " + ranks + " ranks, not "
                    + (values == null ? null : values.length));
        }
        return values;
    }

    /** Checks both buffers, and returns the input, or null if that is in the place of the output. */
    static @Nullable MemorySegment input(
            @Nullable MemorySegment in,
            long inOffset,
            long inLength,
            @Nullable MemorySegment out,
            long outOffset,
            long outLength) {
        MemorySegment result = writable(out, outOffset, in == null ? inLength : outLength);
        if (in == null) {
            return null;
        }
        long from = readable(in, inOffset, inLength).address() + inOffset;
        long to = result.address() + outOffset;
        if (from >= to + outLength || to >= from + inLength || !in.heapBase().equals(result.heapBase())) {
            return in;
        } else if (from != to) {
            throw new IllegalArgumentException("the input and the result overlap");
        }
        writable(out, outOffset, inLength);
        return null;
    }
}
