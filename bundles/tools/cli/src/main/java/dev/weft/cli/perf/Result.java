package dev.weft.cli.perf;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a plan.
 *
 * @param rounds the parts of {@code timed}
 * @param roundTrips for the latency workload, the nanoseconds of each iteration
 * @param paths for {@code ofi_link}, the providers that it used
 */
record Result(
        Plan plan,
        Round timed,
        List<Round> rounds,
        @Nullable Histogram roundTrips,
        List<String> paths) {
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
