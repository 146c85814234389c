package dev.weft.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import dev.weft.spi.Buffers;
import dev.weft.spi.SharedBlocks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Copies into a ring. The JDK's vector loop first fetches each line that it overwrites from the reader's cache; the C
 * library's string instruction does not, which doubles the speed between distant cores.
 *
 * <p>A call that kept the ring's arena open would pass two fences, and lose half of that gain. The gate already keeps
 * closing and copying apart. For a program that breaks its threading promise, the call itself checks a word that is
 * cleared before the arena closes, and closing an arena waits for every thread to leave such a call.
 */
final class LineCopy implements Outbound.Target {
    private static final int LEAST_NATIVE = 2048;

    private final Slab ring;
    private final SharedBlocks blocks;
    private final MemorySegment mapped = Arena.ofAuto().allocateFrom(JAVA_LONG, 1);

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
        } else if (ShmFragment.copy(source, offset, ring.segment(), at, length, mapped) != length) {
            throw new IllegalStateException("the connection is closed");
        }
    }

    /** Called before the ring is unmapped. */
    void close() {
        mapped.set(JAVA_LONG, 0, 0);
        VarHandle.fullFence();
    }
}
