package dev.weft.shm;

import dev.weft.engine.Slab;
import dev.weft.spi.SharedBlocks;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Three words of a {@link PairFile} that say where a side's buffer is: the owner and serial of a block of domain memory
 * and an offset into it, or two zeros and an address in that side's process.
 */
final class Location {
    static final int LENGTH = 3 * Long.BYTES;

    private long owner;
    private long serial;
    private long offset;

    static void write(Slab file, int at, MemorySegment buffer, long offset, SharedBlocks.@Nullable Block block) {
        file.set(at, block == null ? 0 : block.owner());
        file.set(at + 8, block == null ? 0 : block.serial());
        file.set(
                at + 16,
                buffer.address() + offset - (block == null ? 0 : block.memory().address()));
    }

    /** Takes a private copy, which the other side cannot change after it is checked. */
    void read(Slab file, int at) {
        owner = file.get(at);
        serial = file.get(at + 8);
        offset = file.get(at + 16);
    }

    boolean isBlock() {
        return (owner | serial) != 0;
    }

    long owner() {
        return owner;
    }

    long serial() {
        return serial;
    }

    long offset() {
        return offset;
    }
}
