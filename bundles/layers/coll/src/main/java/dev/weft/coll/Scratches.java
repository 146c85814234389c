package dev.weft.coll;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Memory for long operations to work in, shared by all groups. Only a collection frees it, and a loop of collectives
 * causes none. So it is used again for as long as it is there.
 */
final class Scratches {
    private static final int ALIGNMENT = 64;
    private static final List<WeakReference<MemorySegment>> UNUSED = new ArrayList<>();

    private Scratches() {}

    static synchronized MemorySegment take(long size) {
        for (int i = UNUSED.size() - 1; i >= 0; i--) {
            MemorySegment memory = UNUSED.get(i).get();
            if (memory == null) {
                UNUSED.remove(i);
            } else if (memory.byteSize() >= size) {
                UNUSED.remove(i);
                return memory;
            }
        }
        return allocate(size);
    }

    static synchronized void give(MemorySegment memory) {
        UNUSED.add(new WeakReference<>(memory));
    }

    /** A little more than is asked for, so that slowly growing sizes do not each leave one behind. */
    static MemorySegment allocate(long size) {
        long step = Math.max(ALIGNMENT, Long.highestOneBit(size) / 4);
        return Arena.ofAuto().allocate(Math.ceilDiv(size, step) * step, ALIGNMENT);
    }
}
