package mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import java.lang.foreign.MemorySegment;

/**
 * A fair lock for readers and writers in a rank's control words. One word counts who has asked, and the next who has
 * left, with writers in the low half of each and readers in the high half. A writer waits for all who asked before it, and
 * a reader for the writers among them.
 */
final class RemoteLock {
    static final int BYTES = 2 * Long.BYTES;

    private static final long WRITER = 1, READER = 1L << Integer.SIZE;

    private RemoteLock() {}

    @SuppressWarnings("ThreadPriorityCheck") // each answer counts as work, so the job's own waiting would never yield
    static void acquire(Window window, int rank, long lock, boolean exclusive) {
        long ahead = add(window, rank, lock, exclusive ? WRITER : READER);
        long awaited = exclusive ? -1 : READER - 1;
        while (((add(window, rank, lock + Long.BYTES, 0) ^ ahead) & awaited) != 0) {
            window.comm.session.progress();
            Thread.yield(); // the holder may need this core
        }
    }

    static void release(Window window, int rank, long lock, boolean exclusive) {
        add(window, rank, lock + Long.BYTES, exclusive ? WRITER : READER);
    }

    /** Returns what the word was. */
    private static long add(Window window, int rank, long word, long amount) {
        MemorySegment values = Scratch.take(2L * Long.BYTES);
        values.set(JAVA_LONG_UNALIGNED, 0, amount);
        window.finish(window.access.atomic(
                AtomicOperation.SUM,
                AtomicType.INT64,
                1,
                values,
                0,
                values,
                Long.BYTES,
                window.process(rank),
                window.controlAddress(rank) + word,
                window.controlKey(rank)));
        long before = values.get(JAVA_LONG_UNALIGNED, Long.BYTES);
        Scratch.give(values);
        return before;
    }
}
