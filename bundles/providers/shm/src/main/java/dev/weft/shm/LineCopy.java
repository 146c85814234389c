package dev.weft.shm;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import dev.weft.engine.Transfer;
import dev.weft.spi.Buffers;
import dev.weft.spi.Fragment;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/**
 * Copies into a ring. The JDK's vector loop first fetches each line that it overwrites, from the reader's cache; the C
 * library's string instruction does not, which doubles the speed between distant cores.
 */
final class LineCopy {
    private static final int LEAST_NATIVE = 2048;

    private static final MethodHandle COPY =
            RemoteProcess.FRAGMENT.function("weft_copy", ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG);

    private LineCopy() {}

    static void write(Slab ring, int at, Object from, long offset, int length) {
        MemorySegment source =
                length >= LEAST_NATIVE && RemoteProcess.FRAGMENT.isLoaded() ? Buffers.asNative(from) : null;
        if (source == null) {
            ring.write(at, from, offset, length);
        } else {
            copy(ring.segment(), at, source, offset, length);
        }
    }

    /** Copies a message's next bytes, or throws {@link FabricException} if the program has closed its buffer. */
    static void write(Slab ring, int at, Outbound message, int length) {
        for (int done = 0; done < length; ) {
            int piece = (int) Math.min(length - done, message.contiguous());
            try {
                write(ring, at + done, message.buffer(), message.offset(), piece);
            } catch (IllegalStateException | WrongThreadException e) {
                throw Transfer.badBuffer(e);
            }
            message.advance(piece);
            done += piece;
        }
    }

    private static void copy(MemorySegment to, long toOffset, MemorySegment from, long fromOffset, long length) {
        Objects.checkFromIndexSize(toOffset, length, to.byteSize());
        Objects.checkFromIndexSize(fromOffset, length, from.byteSize());
        try {
            var _ = (long) COPY.invokeExact(to, toOffset, from, fromOffset, length);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }
}
