package dev.weft.rxd;

/**
 * Reads the acknowledgements of a C peer. It keeps nothing after a gap and repeats its last acknowledgement instead. For
 * an access that it denies, it does the same with a window of 0.
 */
final class GoBackN {
    private static final int REPEATS = 3;

    /** A window of 0 can also mean that it is short of memory, so only one that lasts is a denial. */
    private static final long DENIAL_NANOS = 1_000_000_000;

    private final SendWindow window;
    private int repeats;

    /** Until this is acknowledged, repeats may be answers to what was sent twice. */
    private long recovery = -1;

    private boolean shut;
    private long shutSince;

    GoBackN(SendWindow window) {
        this.window = window;
    }

    /** Returns whether the peer has denied the oldest operation. */
    boolean onAcknowledgement(boolean advanced, int peerWindow, long now) {
        boolean repeated = !advanced && window.acknowledged() != window.unsent();
        repeats = repeated ? repeats + 1 : 0;
        if (repeats == REPEATS && window.acknowledged() > recovery) {
            goBack();
        }
        shutSince = shut ? shutSince : now;
        shut = repeated && peerWindow == 0;
        return shut && now - shutSince >= DENIAL_NANOS;
    }

    void goBack() {
        recovery = window.unsent();
        window.goBack();
    }

    void restart() {
        shut = false;
        recovery = -1;
    }
}
