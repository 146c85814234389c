package dev.weft.link;

import dev.weft.engine.Slab;
import java.lang.foreign.MemorySegment;

/**
 * Frames of one lane, in order: those that a sender may have to repeat, or those that a receiver holds back. It grows as
 * needed, up to the window. A frame never wraps; it may run on into spare room behind the ring.
 */
final class FrameRing {
    /** How far a sender may be ahead of what its peer has taken in. */
    static final int WINDOW = 256 << 10;

    static final int FULL = -1;

    /** Before each payload: the kind, flags and length, and then the tag. */
    private static final int HEAD = 16;

    private static final int LEAST = 1 << 10;

    private static final Slab NONE = new Slab(MemorySegment.NULL);
    private static final int IDLE_TICKS = 100;

    private Slab slab = NONE;
    private int capacity;
    private long head;
    private long tail;
    private long tailAtTick;
    private int idleTicks;

    /** How much of a lane a frame takes. */
    static int size(int length) {
        return HEAD + ((length + Long.BYTES - 1) & -Long.BYTES);
    }

    Slab slab() {
        return slab;
    }

    long head() {
        return head;
    }

    long tail() {
        return tail;
    }

    boolean isEmpty() {
        return head == tail;
    }

    /** Whether a frame can be appended without growing. */
    boolean fits(int length) {
        int size = size(length);
        return tail + size - head <= capacity;
    }

    /** Where in {@link #slab} the payload of the next frame goes, or {@link #FULL}. */
    int reserve(int length) {
        if (tail + size(length) - head > WINDOW) {
            return FULL;
        }
        if (!fits(length)) {
            grow(Math.max(LEAST, Integer.highestOneBit((int) (tail + size(length) - head) - 1) << 1));
        }
        return payloadAt(tail);
    }

    /** Adds the frame that there is room for, and returns where its payload goes. */
    int append(int kind, int flags, long tag, int length) {
        int at = offsetOf(tail);
        Slab memory = slab;
        memory.set(at, (long) kind << 40 | (long) flags << 32 | length);
        memory.set(at + Long.BYTES, tag);
        tail += size(length);
        return at + HEAD;
    }

    void dropBefore(long position) {
        head = position;
    }

    void dropFrom(long position) {
        tail = position;
    }

    int kindAt(long position) {
        return (int) (slab.get(offsetOf(position)) >>> 40);
    }

    int flagsAt(long position) {
        return (int) (slab.get(offsetOf(position)) >>> 32) & 0xFF;
    }

    int lengthAt(long position) {
        return (int) slab.get(offsetOf(position));
    }

    long tagAt(long position) {
        return slab.get(offsetOf(position) + Long.BYTES);
    }

    int payloadAt(long position) {
        return offsetOf(position) + HEAD;
    }

    /** Gives up its memory after a long pause. */
    void tick() {
        idleTicks = isEmpty() && tail == tailAtTick ? idleTicks + 1 : 0;
        tailAtTick = tail;
        if (idleTicks == IDLE_TICKS) {
            slab = NONE;
            capacity = 0;
        }
    }

    private int offsetOf(long position) {
        return (int) position & (capacity - 1);
    }

    /** The old memory stays as it is for as long as a path still reads from it. */
    private void grow(int larger) {
        Slab next = Stages.allocate(larger + Math.min(larger, size(Wire.LONGEST_FRAME)));
        for (long at = head; at < tail; at += size(lengthAt(at))) {
            next.write((int) at & (larger - 1), slab.segment(), offsetOf(at), size(lengthAt(at)));
        }
        slab = next;
        capacity = larger;
    }
}
