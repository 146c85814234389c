package dev.weft.tcp;

import dev.weft.engine.Transfer;
import dev.weft.spi.Buffers;
import dev.weft.spi.ViewCache;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Lets a socket read and write a program's native memory in place. */
final class SocketViews {
    /** Below this, copying costs less than the extra system call that going in place needs. */
    static final int LEAST_IN_PLACE = 32 << 10;

    /** The most for one system call, so that a huge message does not hold the domain. */
    private static final int MOST_IN_PLACE = 4 << 20;

    /** The JDK makes no byte buffer longer than an array could be. */
    private static final long LONGEST_VIEW = Integer.MAX_VALUE - 8;

    private final ViewCache<MemorySegment, ByteBuffer> views = new ViewCache<>(MemorySegment::asByteBuffer);

    /** The bytes at a transfer's cursor, or null if they are better copied. */
    @Nullable
    ByteBuffer at(Transfer transfer) {
        long length = Math.min(transfer.contiguous(), MOST_IN_PLACE);
        MemorySegment segment = length < LEAST_IN_PLACE ? null : Buffers.asNative(transfer.buffer());
        if (segment == null) {
            return null;
        }
        long offset = transfer.offset();
        return segment.byteSize() > LONGEST_VIEW
                ? segment.asSlice(offset, length).asByteBuffer()
                : views.viewOf(segment).limit((int) (offset + length)).position((int) offset);
    }
}
