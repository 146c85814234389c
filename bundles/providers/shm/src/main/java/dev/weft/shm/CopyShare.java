package dev.weft.shm;

import dev.weft.spi.SharedBlocks;
import java.lang.foreign.MemorySegment;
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

    private static final long ID = 8;
    private static final long FROM = 16;
    private static final long LENGTH = 24;
    private static final long LOCATION = 32;

    private final MemorySegment words;

    CopyShare(MemorySegment file) {
        words = file.asSlice(PairFile.SHARE, Frame.LINE);
    }

    /** The state word, for the native call that opens and closes the share itself. */
    MemorySegment state() {
        return words;
    }

    void describe(long id, long from, long length, MemorySegment to, long offset, SharedBlocks.@Nullable Block block) {
        Words.set(words, 0, CLOSED);
        Words.set(words, ID, id);
        Words.set(words, FROM, from);
        Words.set(words, LENGTH, length);
        Location.write(words, LOCATION, to, offset, block);
    }

    void open() {
        Words.setRelease(words, 0, OPEN);
    }

    void closeUnlessTaken() {
        Words.compareAndSet(words, 0, OPEN, CLOSED);
    }

    boolean isTaken() {
        return Words.getAcquire(words, 0) == TAKEN;
    }

    boolean isDone() {
        return Words.getAcquire(words, 0) == DONE;
    }

    boolean take() {
        return Words.getAcquire(words, 0) == OPEN && Words.compareAndSet(words, 0, OPEN, TAKEN);
    }

    long id() {
        return Words.get(words, ID);
    }

    long from() {
        return Words.get(words, FROM);
    }

    long length() {
        return Words.get(words, LENGTH);
    }

    void readLocation(Location into) {
        into.read(words, LOCATION);
    }

    void leave(boolean copied) {
        Words.setRelease(words, 0, copied ? DONE : CLOSED);
    }
}
