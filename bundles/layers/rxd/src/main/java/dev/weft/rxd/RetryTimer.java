package dev.weft.rxd;

/** Says when to ask again, from the smoothed round trip and its variation as in RFC 6298. Times are in nanoseconds. */
final class RetryTimer {
    private static final long FIRST = 1_000_000;
    private static final long LONGEST = 250_000_000;
    private static final int MOST_RETRIES = 32;

    private long shortest;
    private long smoothed;
    private long variation;
    private int retries;
    private boolean running;
    private long due;

    void setShortest(long shortest) {
        this.shortest = shortest;
    }

    void sample(long roundTrip) {
        if (smoothed == 0) {
            smoothed = Math.max(1, roundTrip);
            variation = roundTrip / 2;
        } else {
            variation += (Math.abs(roundTrip - smoothed) - variation) / 4;
            smoothed += (roundTrip - smoothed) / 8;
        }
    }

    boolean isRunning() {
        return running;
    }

    long due() {
        return due;
    }

    boolean isDue(long now) {
        return running && now - due >= 0;
    }

    /** Starts afresh, as after progress. */
    void start(long now) {
        retries = 0;
        run(now);
    }

    /** Every second retry doubles the wait. Were it each, the mean wait would have no bound once half of them fail. */
    void backOff(long now) {
        retries = Math.min(MOST_RETRIES, retries + 1);
        run(now);
    }

    void stop() {
        running = false;
    }

    private void run(long now) {
        long usual = Math.max(shortest, smoothed == 0 ? FIRST : smoothed + 4 * variation);
        running = true;
        due = now + Math.min(LONGEST, Math.min(LONGEST, usual) << (retries / 2));
    }
}
