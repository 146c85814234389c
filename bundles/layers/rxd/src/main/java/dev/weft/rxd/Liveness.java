package dev.weft.rxd;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.spi.Scheduler;
import org.jspecify.annotations.Nullable;

/** Decides when a peer is gone. It counts ticks, so the time in which this side makes no progress does not count. */
final class Liveness {
    private static final int TICKS_PER_PROBE = 10;

    /** The first may be news of an endpoint that had the address earlier. */
    private static final int BOUNCES = 2;

    private final long patience;
    private long silence;
    private long waited;
    private long age;
    private int bounces;
    private @Nullable FabricException bounce;

    Liveness(long patience) {
        this.patience = patience;
    }

    void heard() {
        silence = 0;
        waited = 0;
        bounces = 0;
    }

    void bounced(FabricException error) {
        bounces++;
        bounce = error;
    }

    void restartAge() {
        age = 0;
    }

    long age() {
        return age;
    }

    /** @param waiting whether anything depends on the peer; an idle one may be silent for as long as it likes */
    void tick(boolean waiting) {
        age++;
        silence++;
        waited = waiting ? waited + 1 : 0;
    }

    boolean wantsProbe() {
        return silence % TICKS_PER_PROBE == 0 || bounces > 0;
    }

    /** Why the peer is given up, or null. */
    @Nullable
    FabricException verdict(Peer peer) {
        if (bounces >= BOUNCES) {
            return bounce;
        }
        return waited <= patience
                ? null
                : new FabricException(
                        ErrorCode.TIMED_OUT,
                        peer + " has not answered for "
                                + Scheduler.TICK.multipliedBy(patience).toMillis()
                                + " ms; FI_OFI_RXD_TIMEOUT_MILLIS sets how long to wait");
    }
}
