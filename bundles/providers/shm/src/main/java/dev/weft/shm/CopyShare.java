package dev.weft.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.engine.Slab;
import dev.weft.spi.SharedBlocks;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's offer to let the sender copy the later part of a referenced range, while it copies the earlier.
 *
 * <pre>
 *  0  state: CLOSED, then OPEN (receiver), then CLOSED (receiver) or TAKEN (sender), then DONE or CLOSED (sender)
 *  8  the sender's id for the message
 * 16  where in the range the sender's part starts
 * 24  its length
 * 32  its {@link Location} in the receiver
 * </pre>
 *
 * Opening releases the other words, and the sender reads them only after it has taken the share.
 */
final class CopyShare {
    // The first three are also in weft_shm.c.
    private static final long CLOSED = 0;
    private static final long OPEN = 1;
    private static final long TAKEN = 2;
    private static final long DONE = 3;

    private static final int ID = 8;
    private static final int FROM = 16;
    private static final int LENGTH = 24;
    private static final int LOCATION = 32;

    private static final VarHandle STATE = JAVA_LONG.varHandle();

    private final Slab words;

    CopyShare(Slab file) {
        words = new Slab(file.segment().asSlice(PairFile.SHARE, Frame.LINE));
    }

    /** The state word, for the native call that opens and closes the share itself. */
    MemorySegment state() {
        return words.segment();
    }

    void describe(long id, long from, long length, MemorySegment to, long offset, SharedBlocks.@Nullable Block block) {
        words.set(0, CLOSED);
        words.set(ID, id);
        words.set(FROM, from);
        words.set(LENGTH, length);
        Location.write(words, LOCATION, to, offset, block);
    }

    void open() {
        words.setRelease(0, OPEN);
    }

    void closeUnlessTaken() {
        STATE.compareAndSet(state(), 0L, OPEN, CLOSED);
    }

    boolean isTaken() {
        return words.getAcquire(0) == TAKEN;
    }

    boolean isDone() {
        return words.getAcquire(0) == DONE;
    }

    boolean take() {
        return words.getAcquire(0) == OPEN && STATE.compareAndSet(state(), 0L, OPEN, TAKEN);
    }

    long id() {
        return words.get(ID);
    }

    long from() {
        return words.get(FROM);
    }

    long length() {
        return words.get(LENGTH);
    }

    void readLocation(Location into) {
        into.read(words, LOCATION);
    }

    void leave(boolean copied) {
        words.setRelease(0, copied ? DONE : CLOSED);
    }
}
