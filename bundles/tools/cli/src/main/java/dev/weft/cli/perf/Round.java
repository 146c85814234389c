package dev.weft.cli.perf;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * One run of iterations, as one side or both saw it.
 *
 * @param allocatedBytes what the playing threads allocated
 * @param compilerMillis how long the JIT has worked since its JVM started, as far as it has finished
 * @param displacedNanos how long other threads, such as a compiler still at work, had the playing threads' cores
 */
record Round(long iterations, long nanos, long allocatedBytes, long compilerMillis, long displacedNanos) {
    static final Round NONE = new Round(0, 0, 0, 0, 0);

    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** Runs a player, which returns the nanoseconds that its iterations took. */
    static Round play(LongUnaryOperator player, long iterations) {
        long start = System.nanoTime() - THREADS.getCurrentThreadCpuTime();
        long before = THREADS.getCurrentThreadAllocatedBytes();
        long nanos = player.applyAsLong(iterations);
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        long displaced = System.nanoTime() - THREADS.getCurrentThreadCpuTime() - start;
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return new Round(
                iterations, nanos, allocated, compiler == null ? 0 : compiler.getTotalCompilationTime(), displaced);
    }

    /** What the follower tells the leader. */
    Object[] encode() {
        return new Object[] {allocatedBytes, compilerMillis, displacedNanos};
    }

    Round withOtherSide(List<String> words) {
        return new Round(
                iterations,
                nanos,
                allocatedBytes + Long.parseLong(words.get(0)),
                compilerMillis + Long.parseLong(words.get(1)),
                displacedNanos + Long.parseLong(words.get(2)));
    }

    Round then(Round next) {
        return new Round(
                iterations + next.iterations,
                nanos + next.nanos,
                allocatedBytes + next.allocatedBytes,
                next.compilerMillis,
                displacedNanos + next.displacedNanos);
    }

    /** Whether the JIT has rested since the previous round. */
    boolean isQuietAfter(Round previous) {
        return compilerMillis - previous.compilerMillis <= 1 && displacedNanos < nanos / 10;
    }

    /** How many iterations should take about this long, growing by steps in case this round misleads. */
    long iterationsFor(long wantedNanos) {
        return Math.clamp((long) ((double) iterations * wantedNanos / nanos), 1, 8 * iterations);
    }
}
