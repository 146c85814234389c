package mpi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;

/** Memory for packed messages, kept for the next one. What is never given back is collected. */
final class Scratch {
    private static final int SMALLEST = 8;
    private static final int LARGEST = 23;
    private static final long KEPT_BYTES_PER_SIZE = 2L << LARGEST;
    private static final int KEPT_PER_SIZE = 256;

    private static final List<ArrayDeque<MemorySegment>> FREE = Stream.generate(() -> new ArrayDeque<MemorySegment>())
            .limit(LARGEST + 1)
            .toList();

    private Scratch() {}

    /** At least so many bytes, with any content. */
    static MemorySegment take(long bytes) {
        int order = order(bytes);
        if (order > LARGEST) {
            return MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))]);
        }
        MemorySegment kept;
        synchronized (FREE) {
            kept = FREE.get(order).pollLast();
        }
        return kept != null ? kept : Arena.ofAuto().allocate(1L << order, Long.BYTES);
    }

    /** Takes back what {@link #take} returned. No operation may still use it. */
    static void give(MemorySegment memory) {
        if (memory.isNative()) {
            int order = order(memory.byteSize());
            synchronized (FREE) {
                ArrayDeque<MemorySegment> free = FREE.get(order);
                if (free.size() < Math.min(KEPT_PER_SIZE, KEPT_BYTES_PER_SIZE >> order)) {
                    free.addLast(memory);
                }
            }
        }
    }

    private static int order(long bytes) {
        return bytes <= 1 << SMALLEST ? SMALLEST : Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
    }
}
