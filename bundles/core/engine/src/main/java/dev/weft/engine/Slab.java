package dev.weft.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.weft.spi.Buffers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Native memory of a transport's own, under 2 GiB, that messages are copied into and out of. Every access checks its
 * bounds, and that the memory is still there.
 *
 * <p>The JDK's code for segments is profiled once for the whole JVM, so any heap segment in the process would slow every
 * access. Testing against a constant class first tells the JIT the type, and makes that profile irrelevant.
 */
public final class Slab implements Outbound.Target {
    /** Up to here a loop over words beats the set-up of a bulk copy. */
    private static final int SHORT = 64;

    private static final Class<?> NATIVE = MemorySegment.NULL.getClass();
    private static final VarHandle BYTE = JAVA_BYTE.varHandle();
    private static final VarHandle WORD = JAVA_LONG_UNALIGNED.varHandle();
    private static final VarHandle ARRAY_WORD =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final MemorySegment segment;

    /** Takes a native segment that is not a mapped one; see {@link #ofMapped}. */
    public Slab(MemorySegment segment) {
        this.segment = segment;
    }

    /** A slab over a mapping, which lasts as long as the arena that it was mapped in. */
    @SuppressWarnings("restricted")
    public static Slab ofMapped(MemorySegment mapping, Arena arena) {
        return new Slab(MemorySegment.ofAddress(mapping.address()).reinterpret(mapping.byteSize(), arena, null));
    }

    public MemorySegment segment() {
        MemorySegment known = segment;
        if (known.getClass() != NATIVE) {
            throw new IllegalStateException("a slab must be plain native memory");
        }
        return known;
    }

    /** Reads a word, in one piece if it is aligned. */
    public long get(int at) {
        return (long) WORD.get(segment(), (long) at);
    }

    public void set(int at, long value) {
        WORD.set(segment(), (long) at, value);
    }

    public long getAcquire(int at) {
        long value = (long) WORD.get(segment(), (long) at);
        VarHandle.acquireFence();
        return value;
    }

    public void setRelease(int at, long value) {
        VarHandle.releaseFence();
        WORD.set(segment(), (long) at, value);
    }

    /** Copies to a buffer, as {@link Buffers#copy} would. */
    public void read(int at, Object to, long toOffset, int length) {
        if (length <= SHORT && NATIVE.isInstance(to)) {
            copyShort(segment(), at, (MemorySegment) to, toOffset, length);
        } else if (length <= SHORT && to instanceof byte[] array) {
            copyShort(segment(), at, array, (int) toOffset, length);
        } else {
            Buffers.copy(segment, at, to, toOffset, length);
        }
    }

    @Override
    public void write(int at, Object from, long fromOffset, int length) {
        if (length > SHORT || !writeShort(at, from, fromOffset, length)) {
            Buffers.copy(from, fromOffset, segment, at, length);
        }
    }

    /** Copies a few bytes from a buffer without calling anything, or returns false for a segment on the heap. */
    public boolean writeShort(int at, Object from, long fromOffset, int length) {
        if (NATIVE.isInstance(from)) {
            copyShort((MemorySegment) from, fromOffset, segment(), at, length);
        } else if (from instanceof byte[] array) {
            copyShort(array, (int) fromOffset, segment(), at, length);
        } else {
            return false;
        }
        return true;
    }

    // One copy for each pair of kinds, so that each has a profile of its own. The last word may overlap the one before.

    private static void copyShort(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, int length) {
        int last = length - Long.BYTES;
        if (last < 0) {
            for (int i = 0; i != length; i++) {
                BYTE.set(to, toOffset + i, (byte) BYTE.get(from, fromOffset + i));
            }
            return;
        }
        for (int i = 0; i < last; i += Long.BYTES) {
            WORD.set(to, toOffset + i, (long) WORD.get(from, fromOffset + i));
        }
        WORD.set(to, toOffset + last, (long) WORD.get(from, fromOffset + last));
    }

    private static void copyShort(byte[] from, int fromOffset, MemorySegment to, long toOffset, int length) {
        int last = length - Long.BYTES;
        if (last < 0) {
            for (int i = 0; i != length; i++) {
                BYTE.set(to, toOffset + i, from[fromOffset + i]);
            }
            return;
        }
        for (int i = 0; i < last; i += Long.BYTES) {
            WORD.set(to, toOffset + i, (long) ARRAY_WORD.get(from, fromOffset + i));
        }
        WORD.set(to, toOffset + last, (long) ARRAY_WORD.get(from, fromOffset + last));
    }

    private static void copyShort(MemorySegment from, long fromOffset, byte[] to, int toOffset, int length) {
        int last = length - Long.BYTES;
        if (last < 0) {
            for (int i = 0; i != length; i++) {
                to[toOffset + i] = (byte) BYTE.get(from, fromOffset + i);
            }
            return;
        }
        for (int i = 0; i < last; i += Long.BYTES) {
            ARRAY_WORD.set(to, toOffset + i, (long) WORD.get(from, fromOffset + i));
        }
        ARRAY_WORD.set(to, toOffset + last, (long) WORD.get(from, fromOffset + last));
    }
}
