package dev.weft.trace;

/** When each outstanding operation was posted, by its id, which is never 0. It grows with their number alone. */
final class PostTimes {
    static final long UNKNOWN = Long.MIN_VALUE;

    private int[] ids = new int[64];
    private long[] times = new long[64];
    private int size;

    void put(int id, long time) {
        if (++size > ids.length / 4) {
            grow();
        }
        place(id, time);
    }

    /** Returns the time or {@link #UNKNOWN}, and forgets it. */
    long take(int id) {
        int mask = ids.length - 1;
        for (int slot = home(id); ids[slot] != 0; slot = (slot + 1) & mask) {
            if (ids[slot] == id) {
                long time = times[slot];
                vacate(slot);
                return time;
            }
        }
        return UNKNOWN;
    }

    /** Moves back the entries that a search would no longer reach. */
    private void vacate(int slot) {
        int mask = ids.length - 1;
        int hole = slot;
        for (int next = (hole + 1) & mask; ids[next] != 0; next = (next + 1) & mask) {
            if (((next - home(ids[next])) & mask) >= ((next - hole) & mask)) {
                ids[hole] = ids[next];
                times[hole] = times[next];
                hole = next;
            }
        }
        ids[hole] = 0;
        size--;
    }

    private void place(int id, long time) {
        int slot = home(id);
        while (ids[slot] != 0) {
            slot = (slot + 1) & (ids.length - 1);
        }
        ids[slot] = id;
        times[slot] = time;
    }

    private void grow() {
        int[] oldIds = ids;
        long[] oldTimes = times;
        ids = new int[2 * oldIds.length];
        times = new long[ids.length];
        for (int slot = 0; slot < oldIds.length; slot++) {
            if (oldIds[slot] != 0) {
                place(oldIds[slot], oldTimes[slot]);
            }
        }
    }

    /** The golden ratio spreads consecutive ids evenly. */
    private int home(int id) {
        return (id * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(ids.length - 1);
    }
}
