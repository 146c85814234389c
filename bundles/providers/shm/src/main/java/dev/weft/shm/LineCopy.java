package dev.weft.shm;

import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import dev.weft.spi.Buffers;
import dev.weft.spi.SharedBlocks;
import java.lang.foreign.MemorySegment;

/**
 * Copies into a ring. The JDK's vector loop first fetches each line that it overwrites from the reader's cache; the C
 * library's string instruction does not, which doubles the speed between distant cores.
 */
final class LineCopy implements Outbound.Target {
    private static final int LEAST_NATIVE = 2048;

    private final Slab ring;
    private final SharedBlocks blocks;

    LineCopy(Slab ring, SharedBlocks blocks) {
        this.ring = ring;
        this.blocks = blocks;
    }

    @Override
    public void write(int at, Object from, long offset, int length) {
        MemorySegment source = length >= LEAST_NATIVE && ShmFragment.LOADED ? Buffers.asNative(from) : null;
        // A file that the program mapped may have been truncated, which only Java's own copy survives.
        if (source == null || (source.isMapped() && blocks.find(source) == null)) {
            ring.write(at, from, offset, length);
        } else {
            ShmFragment.copy(source, offset, ring.segment(), at, length);
        }
    }
}
