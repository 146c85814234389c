package dev.weft.engine;

import dev.weft.api.Flags;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * First-in, first-out queues of small numbers, one for each hash bucket. The links are plain integers, because storing
 * a reference can cost a memory fence in the collector's barrier.
 */
final class HashedQueues {
    static final int END = -1;

    /** The hash to use throughout where a single queue is wanted. */
    static final int ONE_QUEUE = 0;

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final long SOURCE_STRIDE = 0xD6E8FEB86659FD93L;

    private int[] hashes = new int[8];
    private int[] next = new int[8];
    private int[] previous = new int[8];
    private int[] heads = emptyBuckets(16);
    private int[] tails = emptyBuckets(16);

    /** A bucket is the top bits of a hash, which every bit of the key affects. */
    private int shift = Integer.SIZE - 4;

    static int hash(long sourceKey, int flags, long tag) {
        long key = tag + (2 * sourceKey + (flags & Flags.TAGGED)) * SOURCE_STRIDE;
        return (int) ((key * GOLDEN_RATIO) >>> Integer.SIZE);
    }

    /** The oldest entry of this hash's bucket, which other hashes may share. */
    int first(int hash) {
        return heads[hash >>> shift];
    }

    int next(int id) {
        return next[id];
    }

    void add(int id, int hash) {
        if (id >= hashes.length) {
            grow(id);
        }
        int bucket = hash >>> shift;
        int last = tails[bucket];
        hashes[id] = hash;
        next[id] = END;
        previous[id] = last;
        tails[bucket] = id;
        if (last == END) {
            heads[bucket] = id;
        } else {
            next[last] = id;
        }
    }

    void remove(int id) {
        int bucket = hashes[id] >>> shift;
        int before = previous[id];
        int after = next[id];
        if (before == END) {
            heads[bucket] = after;
        } else {
            next[before] = after;
        }
        if (after == END) {
            tails[bucket] = before;
        } else {
            previous[after] = before;
        }
    }

    /** Every entry, bucket by bucket. */
    private IntStream ids() {
        return Arrays.stream(heads).flatMap(head -> IntStream.iterate(head, id -> id != END, this::next));
    }

    private void grow(int id) {
        int[] entries = ids().toArray();
        int capacity = 2 * Integer.highestOneBit(id);
        hashes = Arrays.copyOf(hashes, capacity);
        next = new int[capacity];
        previous = new int[capacity];
        heads = emptyBuckets(2 * capacity);
        tails = emptyBuckets(2 * capacity);
        shift = Integer.numberOfLeadingZeros(2 * capacity) + 1;
        for (int entry : entries) {
            add(entry, hashes[entry]);
        }
    }

    private static int[] emptyBuckets(int count) {
        int[] buckets = new int[count];
        Arrays.fill(buckets, END);
        return buckets;
    }
}
