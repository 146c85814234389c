package dev.weft.cli.run;

import java.util.BitSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Decides from what the ranks do when the job is over, and how it went. The first failure counts. */
final class Verdict {
    /** After a failure, ranks that have finalized get this long to finish their output. */
    private static final long GRACE_MILLIS = 2000;

    private static final int SIGNAL_BASE = 128;
    private static final int LAST_SIGNAL = 64;

    private final BitSet joined = new BitSet();
    private final BitSet finalized = new BitSet();
    private final CountDownLatch running;
    private final CountDownLatch decided = new CountDownLatch(1);
    private int absentee = -1;
    private int status;
    private String reason = "";

    Verdict(int size) {
        running = new CountDownLatch(size);
    }

    /** Returns false if that rank has joined before. */
    synchronized boolean joined(int rank) {
        boolean first = !joined.get(rank);
        joined.set(rank);
        checkAbsentee();
        return first;
    }

    synchronized void finalized(int rank) {
        finalized.set(rank);
    }

    void aborted(int rank, int code) {
        fail(code, "rank " + rank + " aborted with status " + code);
    }

    synchronized void exited(int rank, int code) {
        if (code != 0) {
            boolean signalled = code > SIGNAL_BASE && code <= SIGNAL_BASE + LAST_SIGNAL;
            fail(
                    code,
                    "rank " + rank + " ended with status " + code
                            + (signalled ? " (signal " + (code - SIGNAL_BASE) + ")" : ""));
        } else if (!joined.get(rank)) {
            absentee = rank;
            checkAbsentee();
        } else if (!finalized.get(rank)) {
            fail(1, "rank " + rank + " exited without finalizing");
        }
        running.countDown();
        if (running.getCount() == 0) {
            decided.countDown();
        }
    }

    synchronized void fail(int code, String why) {
        if (status == 0) {
            status = code;
            reason = why;
            decided.countDown();
        }
    }

    /** Waits until all ranks have exited, or the rest should be ended. */
    void await() throws InterruptedException {
        decided.await();
        var _ = running.await(anyFinalized() ? GRACE_MILLIS : 0, TimeUnit.MILLISECONDS);
    }

    synchronized int status() {
        return status;
    }

    synchronized String reason() {
        return reason;
    }

    private synchronized boolean anyFinalized() {
        return !finalized.isEmpty();
    }

    /** A program that no rank starts a job in is fine, but those that start one would wait for ever. */
    private void checkAbsentee() {
        if (absentee >= 0 && !joined.isEmpty()) {
            fail(1, "rank " + absentee + " exited without joining the job");
        }
    }
}
