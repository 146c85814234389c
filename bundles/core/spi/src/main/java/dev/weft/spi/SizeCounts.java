package dev.weft.spi;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Counts and bytes in libfabric's buckets of size. A bucket includes its upper bound. */
public final class SizeCounts {
    /** The buckets' names, the smallest first. */
    public static final List<String> BUCKETS =
            List.of("0_64", "64_512", "512_1K", "1K_4K", "4K_64K", "64K_256K", "256K_1M", "1M_4M", "4M_UP");

    private static final long[] BOUNDS = {64, 512, 1 << 10, 4 << 10, 64 << 10, 256 << 10, 1 << 20, 4 << 20};

    /** Each bucket's count, and then its bytes. */
    private final long[] cells = new long[2 * BUCKETS.size()];

    public void add(long length) {
        int cell = length <= 64 ? 0 : 2 * bucketOf(length);
        cells[cell]++;
        cells[cell + 1] += length;
    }

    /** Returns this. */
    public SizeCounts addAll(SizeCounts other) {
        Arrays.setAll(cells, cell -> cells[cell] + other.cells[cell]);
        return this;
    }

    /** The buckets that are not empty. */
    public int[] filled() {
        return IntStream.range(0, BUCKETS.size())
                .filter(bucket -> count(bucket) > 0)
                .toArray();
    }

    public long count(int bucket) {
        return cells[2 * bucket];
    }

    public long bytes(int bucket) {
        return cells[2 * bucket + 1];
    }

    public long count() {
        return sumFrom(0);
    }

    public long bytes() {
        return sumFrom(1);
    }

    private long sumFrom(int first) {
        long sum = 0;
        for (int cell = first; cell < cells.length; cell += 2) {
            sum += cells[cell];
        }
        return sum;
    }

    private static int bucketOf(long length) {
        int bucket = 0;
        while (bucket < BOUNDS.length && length > BOUNDS[bucket]) {
            bucket++;
        }
        return bucket;
    }
}
