package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.spi.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The checked ranges of one request, as one run of bytes. */
final class Span {
    private final @Nullable Region[] regions = new Region[Ranges.MOST];
    private final long[] offsets = new long[Ranges.MOST];

    /** Where in the run each range ends. */
    private final long[] ends = new long[Ranges.MOST];

    private int count;

    void clear() {
        Arrays.fill(regions, 0, count, null);
        count = 0;
    }

    void add(Region region, long offset, long length) {
        long start = count == 0 ? 0 : ends[count - 1];
        regions[count] = region;
        offsets[count] = region.offset() + offset - start;
        ends[count++] = start + length;
    }

    boolean isExposed() {
        return requireNonNull(regions[0]).isExposed();
    }

    Object buffer(long position) {
        return requireNonNull(regions[indexOf(position)]).buffer();
    }

    long offset(long position) {
        return offsets[indexOf(position)] + position;
    }

    long contiguous(long position) {
        return ends[indexOf(position)] - position;
    }

    private int indexOf(long position) {
        int index = 0;
        while (index < count - 1 && position >= ends[index]) {
            index++;
        }
        return index;
    }
}
