package dev.weft.cli.perf;

import static java.util.Objects.requireNonNull;

import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a plan.
 *
 * @param roundTrips for the latency workload, the nanoseconds of each iteration
 */
record Result(Plan plan, Round timed, @Nullable Histogram roundTrips) {
    double nanosPerOperation() {
        return timed.nanos() / operations();
    }

    double operationsPerSecond() {
        return 1e9 / nanosPerOperation();
    }

    double bytesPerSecond() {
        return operationsPerSecond() * (double) plan.size();
    }

    double allocatedPerOperation() {
        return timed.allocatedBytes() / operations();
    }

    /** The one-way time that this percentage of iterations stayed within. */
    double percentile(double percent) {
        return (double) requireNonNull(roundTrips).getValueAtPercentile(percent) / plan.operations();
    }

    private double operations() {
        return (double) timed.iterations() * plan.operations();
    }
}
