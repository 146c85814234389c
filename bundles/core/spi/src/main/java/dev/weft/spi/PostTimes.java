package dev.weft.spi;

/**
 * For a {@link Tap}: when operations that are in flight were posted, by their ids. The table grows rather than drop one,
 * since those that stay longest matter most.
 */
public final class PostTimes {
    public static final long UNKNOWN = Long.MIN_VALUE;

    private static final int FREE = 0;
    private static final int QUARTER_SHIFT = 29;

    private final int slotsForEach;
    private int[] ids = new int[256];
    private long[] starts = new long[ids.length];
    private int shift = shiftFor(ids.length);
    private int running;
    private int quarter;

    /** With more slots for each operation, at least 2, more of the ids that are not here are known by one load. */
    public PostTimes(int slotsForEach) {
        if (slotsForEach < 2) {
            throw new IllegalArgumentException("an operation needs at least 2 slots, not " + slotsForEach);
        }
        this.slotsForEach = slotsForEach;
    }

    public void put(int id, long time) {
        if (quarterOf(id) != quarter) {
            quarter = quarterOf(id);
            rebuild(ids.length);
        }
        if (running >= ids.length / slotsForEach) {
            rebuild(2 * ids.length);
        }
        starts[claim(id)] = time;
    }

    /** Returns the time or {@link #UNKNOWN}, and forgets it. */
    public long take(int id) {
        return ids[homeOf(id)] == FREE ? UNKNOWN : takeFrom(slotOf(id));
    }

    private long takeFrom(int slot) {
        if (ids[slot] == FREE) {
            return UNKNOWN;
        }
        long time = starts[slot];
        vacate(slot);
        return time;
    }

    private int homeOf(int id) {
        return (id * 0x9E3779B9) >>> shift;
    }

    /** Where the id is, or else where it would go. */
    private int slotOf(int id) {
        int slot = homeOf(id);
        while (ids[slot] != FREE && ids[slot] != id) {
            slot = after(slot);
        }
        return slot;
    }

    private int after(int slot) {
        return (slot + 1) & (ids.length - 1);
    }

    private int claim(int id) {
        int slot = slotOf(id);
        running += ids[slot] == FREE ? 1 : 0;
        ids[slot] = id;
        return slot;
    }

    /** Those that had to pass this slot are placed again, or the gap would hide them. */
    private void vacate(int slot) {
        ids[slot] = FREE;
        running--;
        for (int next = after(slot); ids[next] != FREE; next = after(next)) {
            int id = ids[next];
            ids[next] = FREE;
            running--;
            starts[claim(id)] = starts[next];
        }
    }

    /** Leaves out those whose ids are about to come round again, whose time a new operation would get. */
    private void rebuild(int length) {
        int[] oldIds = ids;
        long[] oldStarts = starts;
        ids = new int[length];
        starts = new long[length];
        shift = shiftFor(length);
        running = 0;
        for (int slot = 0; slot < oldIds.length; slot++) {
            if (oldIds[slot] != FREE && quarterOf(oldIds[slot]) != (quarter + 1) % 4) {
                starts[claim(oldIds[slot])] = oldStarts[slot];
            }
        }
    }

    private static int shiftFor(int length) {
        return Integer.numberOfLeadingZeros(length - 1);
    }

    private static int quarterOf(int id) {
        return (id >>> QUARTER_SHIFT) % 4;
    }
}
