package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** Sees a program's buffers and arrays as memory segments, without making a new segment for each message. */
@SuppressWarnings("ReferenceEquality") // buffers with equal content are still different memory
final class Views {
    private static final int SLOTS = 1024;
    private static final int PROBES = 4;

    /** Only weakly reachable, so that the cache keeps no buffer alive. It is made again after a collection. */
    private record View(Object buffer, MemorySegment segment) {}

    private static final class Slot extends WeakReference<View> {
        Slot(View view) {
            super(view);
        }
    }

    /** Threads race here without harm: the loser's view is made again. */
    private static final @Nullable Slot[] CACHE = new Slot[SLOTS + PROBES];

    private Views() {}

    /** All of a buffer, whatever its position and limit. An array of booleans has no view. */
    static MemorySegment of(@Nullable Object buffer) throws MPIException {
        int home = System.identityHashCode(buffer) & (SLOTS - 1);
        View view = at(home);
        return view != null && view.buffer == buffer ? view.segment : search(buffer, home);
    }

    private static @Nullable View at(int index) {
        Slot slot = CACHE[index];
        return slot == null ? null : slot.get();
    }

    private static MemorySegment search(@Nullable Object buffer, int home) throws MPIException {
        if (buffer == null) {
            return MemorySegment.NULL;
        }
        int free = home;
        for (int index = home + PROBES - 1; index >= home; index--) {
            View view = at(index);
            if (view == null) {
                free = index;
            } else if (view.buffer == buffer) {
                return view.segment;
            }
        }
        MemorySegment segment = wrap(buffer);
        CACHE[free] = new Slot(new View(buffer, segment));
        return segment;
    }

    private static MemorySegment wrap(Object buffer) throws MPIException {
        return switch (buffer) {
            case Buffer nio
            when nio.isDirect() || !(nio instanceof CharBuffer) || nio.hasArray() ->
                MemorySegment.ofBuffer(nio.duplicate().clear());
            case MemorySegment segment -> segment;
            case byte[] array -> MemorySegment.ofArray(array);
            case char[] array -> MemorySegment.ofArray(array);
            case short[] array -> MemorySegment.ofArray(array);
            case int[] array -> MemorySegment.ofArray(array);
            case long[] array -> MemorySegment.ofArray(array);
            case float[] array -> MemorySegment.ofArray(array);
            case double[] array -> MemorySegment.ofArray(array);
            default ->
                throw new MPIException(
                        MPI.ERR_BUFFER,
                        "a " + buffer.getClass().getTypeName()
                                + " cannot be a buffer; use a one-dimensional array of primitives, a Buffer or a MemorySegment");
        };
    }

    /** The array or allocation that a slice was cut from, or else the slice itself. Both have comparable addresses. */
    static MemorySegment enclosing(MemorySegment slice) throws MPIException {
        if (slice.isNative()) {
            return DirectBuffers.enclosing(slice);
        }
        Object array = slice.heapBase().orElse(null);
        return array == null ? slice : of(array);
    }
}
