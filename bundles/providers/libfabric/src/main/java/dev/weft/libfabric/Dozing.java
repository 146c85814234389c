package dev.weft.libfabric;

import dev.weft.spi.Scheduler;

/**
 * Lets a domain sleep although the library can wake nobody. Each nap is a fraction of the time for which nothing has
 * happened, so a busy endpoint answers soon and an idle one costs little.
 */
final class Dozing {
    private static final long SHORTEST_NANOS = 200_000;
    private static final long LONGEST_NANOS = 20_000_000;
    private static final int FRACTION = 16;

    private final Scheduler scheduler;
    private boolean worked = true;
    private long idleSince;

    Dozing(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    void worked() {
        worked = true;
    }

    void setAlarm() {
        long now = System.nanoTime();
        idleSince = worked ? now : idleSince;
        worked = false;
        scheduler.wakeAt(now + Math.clamp((now - idleSince) / FRACTION, SHORTEST_NANOS, LONGEST_NANOS));
    }
}
