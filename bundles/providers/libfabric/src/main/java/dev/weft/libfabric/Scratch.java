package dev.weft.libfabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Memory for the arguments of a few calls. */
@SuppressWarnings("MustBeClosedChecker") // this closes it
final class Scratch implements AutoCloseable {
    /** More than any structure that is passed in has in any version, so that the fields added later are zero. */
    private static final int STRUCTURE = 256;

    private final Arena arena = Arena.ofConfined();

    long structure() {
        return arena.allocate(STRUCTURE, Long.BYTES).address();
    }

    long text(@Nullable String text) {
        return text == null ? 0 : arena.allocateFrom(text).address();
    }

    /** With zeros behind, since the library reads as much of an address as it expects. */
    long padded(byte[] bytes) {
        MemorySegment memory = arena.allocate(bytes.length + (long) STRUCTURE, Long.BYTES);
        MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, 0, bytes.length);
        return memory.address();
    }

    @Override
    public void close() {
        arena.close();
    }
}
