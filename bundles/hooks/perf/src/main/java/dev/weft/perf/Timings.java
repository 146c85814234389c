package dev.weft.perf;

/**
 * Latencies on their way to their histograms. Taking a histogram's lock waits for the thread's earlier stores, and in the
 * middle of a burst those are to memory that a peer is polling. So it is done for many at once.
 */
final class Timings {
    private final Series[] series = new Series[64];
    private final long[] nanos = new long[series.length];
    private int count;

    void add(Series to, long took) {
        series[count] = to;
        nanos[count++] = took;
        if (count == series.length) {
            flush();
        }
    }

    void flush() {
        for (; count > 0; count--) {
            series[count - 1].took(nanos[count - 1]);
        }
    }
}
