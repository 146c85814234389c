package dev.weft.tcp;

import dev.weft.engine.Transfer;
import dev.weft.spi.Buffers;
import dev.weft.spi.ViewCache;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Lets a socket read and write a program's native memory in place. */
final class SocketViews {
    /** The JDK makes no byte buffer longer than an array could be. */
    private static final long LONGEST_VIEW = Integer.MAX_VALUE - 8;

    private final ViewCache<MemorySegment, ByteBuffer> views = new ViewCache<>(MemorySegment::asByteBuffer);

    /** At most {@code most} bytes at a transfer's cursor, or null if they are on the heap or fewer than {@code least}. */
    @Nullable
    ByteBuffer at(Transfer transfer, int least, int most) {
        long length = Math.min(transfer.contiguous(), most);
        MemorySegment segment = transfer.contiguous() < least ? null : Buffers.asNative(transfer.buffer());
        if (segment == null) {
            return null;
        }
        long offset = transfer.offset();
        return segment.byteSize() > LONGEST_VIEW
                ? segment.asSlice(offset, length).asByteBuffer()
                : views.viewOf(segment).limit((int) (offset + length)).position((int) offset);
    }
}
