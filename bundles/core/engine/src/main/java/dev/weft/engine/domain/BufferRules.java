package dev.weft.engine.domain;

import dev.weft.api.BufferList;
import dev.weft.spi.Threads;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Checks a program's buffers before they are posted. */
final class BufferRules {
    /** Never started: a segment that it may not access is confined. */
    private static final Thread STRANGER = Threads.named("weft-stranger").newThread(() -> {});

    private BufferRules() {}

    /** The JIT does not inline the JDK's check, and a call costs more than the test. */
    static void checkRange(long offset, long length, long size) {
        if ((offset | length) < 0 || length > size - offset) {
            Objects.checkFromIndexSize(offset, length, size);
        }
    }

    /** @param shared whether another thread may use the buffer after the call returns */
    static void check(MemorySegment buffer, long offset, long length, boolean shared) {
        checkRange(offset, length, buffer.byteSize());
        if (!buffer.scope().isAlive()) {
            throw new IllegalStateException("the buffer's arena is closed");
        }
        if (!buffer.isAccessibleBy(shared ? STRANGER : Thread.currentThread())) {
            throw new IllegalArgumentException("the buffer is confined to one thread, but another may have to copy it;"
                    + " use Arena.ofShared, Arena.ofAuto or Domain.allocate, or post it from its own thread in a"
                    + " domain with Threading.DOMAIN and Progress.MANUAL");
        }
    }

    static void checkWritable(MemorySegment buffer, long offset, long length, boolean shared) {
        check(buffer, offset, length, shared);
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("cannot receive into a read-only buffer");
        }
    }

    /** Returns the length of all the pieces. */
    static long check(BufferList list, boolean writable, boolean shared) {
        for (int i = 0; i < list.pieces().size(); i++) {
            MemorySegment piece = list.pieces().get(i);
            if (writable) {
                checkWritable(piece, 0, 0, shared);
            } else {
                check(piece, 0, 0, shared);
            }
        }
        return list.byteSize();
    }
}
