package dev.weft.spi;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Counts and bytes in libfabric's buckets of size. A bucket includes its upper bound. */
public final class SizeCounts {
    /** The buckets' names, the smallest first. */
    public static final List<String> BUCKETS =
            List.of("0_64", "64_512", "512_1K", "1K_4K", "4K_64K", "64K_256K", "256K_1M", "1M_4M", "4M_UP");

    private static final long SMALL = 64;
    private static final long[] BOUNDS = {SMALL, 512, 1 << 10, 4 << 10, 64 << 10, 256 << 10, 1 << 20, 4 << 20};

    /** The first bucket has fields of its own, since its messages are the ones that come fast. */
    private long smallCount;

    private long smallBytes;
    private final long[] counts = new long[BUCKETS.size()];
    private final long[] bytes = new long[BUCKETS.size()];

    public void add(long length) {
        if (length <= SMALL) {
            smallCount++;
            smallBytes += length;
        } else {
            int bucket = bucketOf(length);
            counts[bucket]++;
            bytes[bucket] += length;
        }
    }

    /** Returns this. */
    public SizeCounts addAll(SizeCounts other) {
        smallCount += other.smallCount;
        smallBytes += other.smallBytes;
        Arrays.setAll(counts, bucket -> counts[bucket] + other.counts[bucket]);
        Arrays.setAll(bytes, bucket -> bytes[bucket] + other.bytes[bucket]);
        return this;
    }

    /** The buckets that are not empty. */
    public int[] filled() {
        return IntStream.range(0, BUCKETS.size())
                .filter(bucket -> count(bucket) > 0)
                .toArray();
    }

    public long count(int bucket) {
        return bucket == 0 ? smallCount : counts[bucket];
    }

    public long bytes(int bucket) {
        return bucket == 0 ? smallBytes : bytes[bucket];
    }

    public long count() {
        return smallCount + Arrays.stream(counts).sum();
    }

    public long bytes() {
        return smallBytes + Arrays.stream(bytes).sum();
    }

    private static int bucketOf(long length) {
        int bucket = 0;
        while (bucket < BOUNDS.length && length > BOUNDS[bucket]) {
            bucket++;
        }
        return bucket;
    }
}
