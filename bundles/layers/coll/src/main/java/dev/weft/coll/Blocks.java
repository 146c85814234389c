package dev.weft.coll;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A place and a length for each rank. It is filled anew for each plan. */
final class Blocks {
    final long[] places;
    final long[] lengths;

    Blocks(int size) {
        places = new long[size];
        lengths = new long[size];
    }

    /** So many elements from a place on, shared as evenly as they can be. */
    Blocks share(long start, long count, long elementSize) {
        long each = count / places.length;
        long extra = count - each * places.length;
        for (int i = 0; i < places.length; i++) {
            lengths[i] = (i < extra ? each + 1 : each) * elementSize;
        }
        return pack(start, lengths, 1);
    }

    /** Blocks of one length, end to end. */
    Blocks even(long start, long length) {
        Arrays.fill(lengths, length);
        return pack(start, lengths, 1);
    }

    /** Blocks of these counts, end to end. */
    Blocks pack(long start, long[] counts, long elementSize) {
        long place = start;
        for (int i = 0; i < places.length; i++) {
            places[i] = place;
            lengths[i] = counts[i] * elementSize;
            place += lengths[i];
        }
        return this;
    }

    Blocks at(long area, long @Nullable [] offsets, long @Nullable [] sizes) {
        for (int i = 0; i < places.length; i++) {
            places[i] = area + requireNonNull(offsets)[i];
            lengths[i] = requireNonNull(sizes)[i];
        }
        return this;
    }

    long total() {
        long total = 0;
        for (long length : lengths) {
            total += length;
        }
        return total;
    }
}
