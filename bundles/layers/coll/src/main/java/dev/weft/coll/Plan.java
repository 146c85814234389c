package dev.weft.coll;

import java.util.Arrays;

/**
 * One rank's steps in a collective. Sends and receives start in order and run side by side until the next {@link
 * #settle}; copies and arithmetic happen at once.
 *
 * <p>A step names memory by a place: an area in the top bits of a long, and an offset in the rest. So places are added
 * to like addresses, and a plan is only numbers.
 */
final class Plan {
    static final int AREA_SHIFT = 61;
    static final long OFFSET_MASK = (1L << AREA_SHIFT) - 1;

    static final long IN = 0;
    static final long OUT = 1L << AREA_SHIFT;
    static final long SCRATCH = 2L << AREA_SHIFT;

    static final int SEND = 0;
    static final int RECEIVE = 1;
    static final int SETTLE = 2;
    static final int COPY = 3;
    static final int COMBINE = 4;

    /** A step is its kind, its length in bytes and three operands. */
    static final int STEP = 5;

    private static final int ALIGNMENT = 64;

    final int rank;
    final int size;
    long[] steps = new long[8 * STEP];
    int end;
    long scratchSize;

    Plan(int rank, int size) {
        this.rank = rank;
        this.size = size;
    }

    void clear() {
        end = 0;
        scratchSize = 0;
    }

    /** The rank so far after this one, or before it, around the ring. */
    int ahead(int distance) {
        int other = rank + distance;
        return other < 0 ? other + size : other < size ? other : other - size;
    }

    /** How far this rank comes after the root. */
    int distanceFrom(int root) {
        return ahead(-root);
    }

    /** A place for so many bytes, which lasts until the operation ends. */
    long reserve(long length) {
        long place = SCRATCH + scratchSize;
        scratchSize += (length + ALIGNMENT - 1) & -ALIGNMENT;
        return place;
    }

    void send(long from, long length, int peer) {
        add(SEND, length, from, peer, 0);
    }

    void receive(long to, long length, int peer) {
        add(RECEIVE, length, to, peer, 0);
    }

    /** Waits for every send and receive so far. The end of a plan does so too. */
    void settle() {
        add(SETTLE, 0, 0, 0, 0);
    }

    void copy(long from, long to, long length) {
        if (from != to) {
            add(COPY, length, from, to, 0);
        }
    }

    /** The result may take the place of either operand. If that is the left one, the right one is lost. */
    void combine(long left, long right, long result, long length) {
        add(COMBINE, length, left, right, result);
    }

    private void add(int kind, long length, long first, long second, long third) {
        int at = end;
        if (at == steps.length) {
            steps = Arrays.copyOf(steps, 2 * at);
        }
        steps[at] = kind;
        steps[at + 1] = length;
        steps[at + 2] = first;
        steps[at + 3] = second;
        steps[at + 4] = third;
        end = at + STEP;
    }
}
