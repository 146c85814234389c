package dev.weft.cli.perf;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/**
 * One run of iterations, as one side or both saw it.
 *
 * @param allocatedBytes what the playing threads allocated
 * @param compilerMillis how long the JIT has worked since its JVM started
 */
record Round(long iterations, long nanos, long allocatedBytes, long compilerMillis) {
    static final Round NONE = new Round(0, 0, 0, 0);

    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    static Round play(Player player, long iterations) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        long nanos = player.play(iterations);
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        return new Round(iterations, nanos, allocated, compiler == null ? 0 : compiler.getTotalCompilationTime());
    }

    Round withOtherSide(long otherAllocated, long otherCompilerMillis) {
        return new Round(iterations, nanos, allocatedBytes + otherAllocated, compilerMillis + otherCompilerMillis);
    }

    Round then(Round next) {
        return new Round(
                iterations + next.iterations,
                nanos + next.nanos,
                allocatedBytes + next.allocatedBytes,
                next.compilerMillis);
    }

    /** How many iterations should take about this long, growing by steps in case this round misleads. */
    long iterationsFor(long wantedNanos) {
        return Math.clamp((long) ((double) iterations * wantedNanos / nanos), 1, 8 * iterations);
    }
}
