package dev.weft.job.core;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Endpoint;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How far a one-sided operation has got. It goes in pieces, none of which crosses a block. */
final class Transfer {
    Header.Kind verb = Header.Kind.PUT;

    @Nullable
    Endpoint endpoint;

    long key;
    AtomicOperation operation = AtomicOperation.WRITE;
    AtomicType type = AtomicType.UINT8;

    @Nullable
    MemorySegment results;

    long resultOffset;

    @Nullable
    MemorySegment compared;

    long comparedOffset;

    /** The bytes of the pieces that have been posted. */
    long moved;

    boolean allPosted;

    private long address;
    private long @Nullable [] blocks;
    private long length;
    private int block;
    private long intoBlock;
    private Consumer<Op> whenDone = _ -> {};

    /** @param whenDone runs just before the operation ends */
    void begin(
            Header.Kind verb,
            Endpoint endpoint,
            long address,
            long key,
            long @Nullable [] blocks,
            long length,
            Consumer<Op> whenDone) {
        this.verb = verb;
        this.endpoint = endpoint;
        this.address = address;
        this.key = key;
        this.blocks = blocks;
        this.length = length;
        this.whenDone = whenDone;
        moved = 0;
        block = 0;
        intoBlock = 0;
        allPosted = false;
    }

    /** What is left of the current block, or 0 at the end. */
    long available() {
        if (blocks == null || moved == length) {
            return length - moved;
        }
        while (intoBlock == blocks[block + 1]) {
            block += 2;
            intoBlock = 0;
        }
        return blocks[block + 1] - intoBlock;
    }

    long target() {
        return address + intoBlock + (blocks == null ? 0 : blocks[block]);
    }

    void advance(long bytes) {
        moved += bytes;
        intoBlock += bytes;
    }

    /** Whether this part of the local buffer has been asked for. */
    boolean covers(long offset, long bytes) {
        return offset >= 0 && bytes <= moved - offset;
    }

    void end(Op op) {
        blocks = null;
        results = null;
        compared = null;
        whenDone.accept(op);
        op.finish();
    }
}
