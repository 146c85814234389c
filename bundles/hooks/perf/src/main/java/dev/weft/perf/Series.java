package dev.weft.perf;

import dev.weft.spi.SizeCounts;

/** The figures of one kind of operation with one peer. */
final class Series {
    /** Operations that succeeded, their bytes, and those that failed. */
    record Counts(long count, long bytes, long errors) {
        static final Counts NONE = new Counts(0, 0, 0);

        Counts plus(Counts other) {
            return new Counts(count + other.count, bytes + other.bytes, errors + other.errors);
        }

        Counts minus(Counts other) {
            return new Counts(count - other.count, bytes - other.bytes, errors - other.errors);
        }
    }

    /** What happened in a span of time. */
    record Span(Counts counts, Samples latencies) {}

    /** A series at one moment, but for its latencies, which are read later. */
    record Copy(Kind kind, String peer, SizeCounts sizes, Span total, Span interval) {}

    private final SizeCounts sizes = new SizeCounts();
    private long errors;
    private Counts beforeInterval = Counts.NONE;
    private Counts ofLastInterval = Counts.NONE;

    private final Samples latencies = new Samples();
    private Samples intervalLatencies = new Samples();
    private Samples lastIntervalLatencies = new Samples();

    void succeeded(long length) {
        sizes.add(length);
    }

    void failed() {
        errors++;
    }

    void took(long nanos) {
        latencies.add(nanos);
        intervalLatencies.add(nanos);
    }

    void endInterval() {
        Counts now = total();
        ofLastInterval = now.minus(beforeInterval);
        beforeInterval = now;
        Samples spare = lastIntervalLatencies;
        spare.clear();
        lastIntervalLatencies = intervalLatencies;
        intervalLatencies = spare;
    }

    void addAll(Series other) {
        sizes.addAll(other.sizes);
        errors += other.errors;
        beforeInterval = beforeInterval.plus(other.beforeInterval);
        ofLastInterval = ofLastInterval.plus(other.ofLastInterval);
        latencies.addAll(other.latencies);
        intervalLatencies.addAll(other.intervalLatencies);
        lastIntervalLatencies.addAll(other.lastIntervalLatencies);
    }

    Copy copy(Kind kind, String peer) {
        return new Copy(
                kind,
                peer,
                new SizeCounts().addAll(sizes),
                new Span(total(), latencies),
                new Span(ofLastInterval, lastIntervalLatencies));
    }

    private Counts total() {
        return new Counts(sizes.count(), sizes.bytes(), errors);
    }
}
