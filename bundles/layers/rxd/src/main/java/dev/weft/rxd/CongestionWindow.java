package dev.weft.rxd;

/**
 * How many packets may be in flight. It is judged in rounds of one window, and shrinks only when a round loses more than
 * one packet in 32: a full queue drops runs of them, whereas a lone loss says nothing about load.
 */
final class CongestionWindow {
    private static final int LEAST = 16;
    private static final int FIRST = 64;
    private static final int MOST = 512;
    private static final int STEP = 16;
    private static final int SHORTEST_ROUND = 128;
    private static final int TOLERANCE = 32;

    private int size = FIRST;
    private boolean everShrunk;
    private boolean filled;
    private int delivered;
    private int lost;

    /** Packets sent up to this turn went before the window last shrank, so their loss has been paid for. */
    private long forgiven;

    /** Whether one more packet may leave. */
    boolean admits(int flying) {
        filled |= flying >= size;
        return flying < size;
    }

    void delivered(int count) {
        delivered += count;
        if (delivered >= round()) {
            if (filled) {
                size = Math.min(MOST, everShrunk ? size + STEP : 2 * size);
            }
            startRound();
        }
    }

    void lost(long turn, long latestTurn) {
        if (turn > forgiven && ++lost * TOLERANCE > round()) {
            size = Math.max(LEAST, size * 7 / 10);
            everShrunk = true;
            forgiven = latestTurn;
            startRound();
        }
    }

    private int round() {
        return Math.max(SHORTEST_ROUND, size);
    }

    private void startRound() {
        delivered = 0;
        lost = 0;
        filled = false;
    }
}
