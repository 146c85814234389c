package dev.weft.perf;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;
import org.jspecify.annotations.Nullable;

/**
 * A histogram that is right to 1%, and takes memory only for the values that it has seen. Working out a percentile is too
 * slow for the gate, so this has a lock of its own, and a reader holds up at most one sample.
 */
final class Samples {
    private static final long HIGHEST = Duration.ofDays(1).toNanos();
    private static final int DIGITS = 2;

    private @Nullable Histogram histogram;

    synchronized void add(long value) {
        made().recordValue(Math.clamp(value, 0, HIGHEST));
    }

    synchronized void addAll(Samples other) {
        synchronized (other) {
            if (other.histogram != null) {
                made().add(other.histogram);
            }
        }
    }

    synchronized void clear() {
        if (count() > 0) {
            made().reset();
        }
    }

    synchronized long count() {
        return histogram == null ? 0 : histogram.getTotalCount();
    }

    /** The count and then these percentiles, as cells of a table. */
    synchronized List<Object> cells(double... percentiles) {
        List<Object> cells = new ArrayList<>(List.of(count()));
        for (double percentile : percentiles) {
            cells.add(count() == 0 ? (Object) Double.NaN : (Object) made().getValueAtPercentile(percentile));
        }
        return cells;
    }

    /** How many are below each of these rising bounds and not below the one before, and then how many remain. */
    synchronized List<Object> spread(long[] bounds) {
        long[] counts = new long[bounds.length + 1];
        for (var step : made().recordedValues()) {
            int found = Arrays.binarySearch(bounds, step.getValueIteratedTo());
            counts[Math.abs(found + 1)] += step.getCountAtValueIteratedTo();
        }
        return Arrays.stream(counts).<Object>mapToObj(count -> count).toList();
    }

    private Histogram made() {
        if (histogram == null) {
            histogram = new PackedHistogram(HIGHEST, DIGITS);
        }
        return histogram;
    }
}
