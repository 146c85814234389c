package dev.weft.shm;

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

    static void write(
            MemorySegment file, long at, MemorySegment buffer, long offset, SharedBlocks.@Nullable Block block) {
        Words.set(file, at, block == null ? 0 : block.owner());
        Words.set(file, at + 8, block == null ? 0 : block.serial());
        Words.set(
                file,
                at + 16,
                buffer.address() + offset - (block == null ? 0 : block.memory().address()));
    }

    /** Takes a private copy, which the other side cannot change after it is checked. */
    void read(MemorySegment file, long at) {
        owner = Words.get(file, at);
        serial = Words.get(file, at + 8);
        offset = Words.get(file, at + 16);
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
