package dev.weft.cli.perf;

import java.time.Duration;

/** Ends a run whose other side has failed, or in which a message never arrives. */
final class Watchdog {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** A gigabyte is given a second more, for checking it at the other side. */
    private final long patienceNanos;

    private final Control control;
    private long lastCompleted = -1;
    private long since;

    Watchdog(Control control, Plan plan, boolean leads) {
        this.control = control;
        boolean seesNothing = plan.workload().isOneSided() && !leads;
        patienceNanos = seesNothing ? Long.MAX_VALUE : PATIENCE.toNanos() + plan.size();
    }

    /** Called now and then while waiting, with the count of completions so far. */
    void check(long completed) {
        control.checkAlive();
        if (completed != lastCompleted) {
            lastCompleted = completed;
            since = System.nanoTime();
        } else if (System.nanoTime() - since > patienceNanos) {
            throw new IllegalStateException(
                    "nothing has completed for " + PATIENCE.toSeconds() + " s; a message is lost");
        }
    }
}
