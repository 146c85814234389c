package dev.weft.perf;

/**
 * When each of the sampled operations that are in flight was posted, by its id. The table grows rather than drop one,
 * since those that stay longest matter most. It is kept nearly empty, so an id that is not here is known by one load.
 */
final class Stopwatches {
    private static final int FREE = 0;
    private static final int SLOTS_FOR_EACH = 16;
    private static final int QUARTER_SHIFT = 29;

    private int[] ids = new int[256];
    private long[] starts = new long[ids.length];
    private int shift = shiftFor(ids.length);
    private int running;
    private int quarter;

    void start(int id) {
        if (quarterOf(id) != quarter) {
            quarter = quarterOf(id);
            rebuild(ids.length);
        }
        if (running >= ids.length / SLOTS_FOR_EACH) {
            rebuild(2 * ids.length);
        }
        starts[claim(id)] = System.nanoTime();
    }

    /** False for most ids that are not here. */
    boolean mayHave(int id) {
        return ids[homeOf(id)] != FREE;
    }

    /** The nanoseconds since its start, or -1 if it is not here. */
    long stop(int id) {
        int slot = slotOf(id);
        if (ids[slot] == FREE) {
            return -1;
        }
        long elapsed = System.nanoTime() - starts[slot];
        vacate(slot);
        return elapsed;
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
