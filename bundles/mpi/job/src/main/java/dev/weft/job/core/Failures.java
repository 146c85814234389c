package dev.weft.job.core;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The errors that the job itself gives operations. */
final class Failures {
    private Failures() {}

    static FabricException of(RuntimeException thrown) {
        return thrown instanceof FabricException failure
                ? failure
                : new FabricException(ErrorCode.BAD_BUFFER, String.valueOf(thrown.getMessage()), thrown);
    }

    static @Nullable FabricException ifTruncated(long length, long room) {
        return length <= room
                ? null
                : new FabricException(
                        ErrorCode.TRUNCATED, "a message of " + length + " bytes came for a buffer of " + room);
    }

    static FabricException cancelled() {
        return new FabricException(ErrorCode.CANCELLED, "the receive was cancelled");
    }

    /** Misuse is thrown at the caller, before an operation exists. */
    static void checkBuffer(MemorySegment buffer, long offset, long length, boolean written) {
        Objects.checkFromIndexSize(offset, length, buffer.byteSize());
        if (!buffer.scope().isAlive()) {
            throw new IllegalStateException("the buffer's arena is closed");
        } else if (written && buffer.isReadOnly()) {
            throw new IllegalArgumentException("cannot receive into a read-only buffer");
        }
    }

    /** Returns the length of all the blocks. */
    static long checkBlocks(long[] blocks, long size) {
        if (blocks.length % 2 != 0) {
            throw new IllegalArgumentException(blocks.length + " numbers are no pairs of an offset and a length");
        }
        long total = 0;
        for (int i = 0; i < blocks.length; i += 2) {
            Objects.checkFromIndexSize(blocks[i], blocks[i + 1], size);
            total = Math.addExact(total, blocks[i + 1]);
        }
        return total;
    }
}
