package dev.weft.api;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Pieces of memory that an operation treats as one buffer ({@code struct iovec}). It never changes, so it can be posted
 * again and again. Wrap an array or a byte buffer with {@link MemorySegment#ofArray} or {@link MemorySegment#ofBuffer}.
 */
public record BufferList(List<MemorySegment> pieces) {
    public BufferList {
        pieces = List.copyOf(pieces);
    }

    public static BufferList of(MemorySegment... pieces) {
        return new BufferList(List.of(pieces));
    }

    public long byteSize() {
        long size = 0;
        for (int i = 0; i < pieces.size(); i++) {
            size = Math.addExact(size, pieces.get(i).byteSize());
        }
        return size;
    }
}
