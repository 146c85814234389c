package dev.weft.rxd;

import dev.weft.spi.Scheduler;
import java.util.ArrayDeque;

/** The links of an endpoint that have something to send, and those that have a timer running. */
final class Agenda {
    /** During upkeep, when nothing may be delivered and no link that holds packets may end. */
    boolean unattended;

    private final Scheduler scheduler;
    private final ArrayDeque<Link> due = new ArrayDeque<>();
    private final ArrayDeque<Link> timed = new ArrayDeque<>();

    /** No timer ends before this. */
    private long earliest;

    private long round;

    Agenda(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Counts the polls. */
    long round() {
        return round;
    }

    void nextRound() {
        round++;
    }

    boolean isEmpty() {
        return due.isEmpty() && timed.isEmpty();
    }

    /** Has the link served at the next progress, or flushed if none comes. */
    void add(Link link) {
        if (!link.onAgenda) {
            link.onAgenda = true;
            due.add(link);
            scheduler.requestProgress();
        }
    }

    void requestFlush() {
        scheduler.requestFlush();
    }

    void watch(Link link, RetryTimer timer) {
        if (!timer.isRunning()) {
            return;
        }
        if (timed.isEmpty() || timer.due() - earliest < 0) {
            earliest = timer.due();
            scheduler.requestProgress();
        }
        if (!link.timed) {
            link.timed = true;
            timed.add(link);
        }
    }

    /** Returns how many links it served. */
    int serve(long now) {
        int count = due.size();
        for (int i = 0; i < count; i++) {
            Link link = due.removeFirst();
            link.onAgenda = false;
            link.serve(now);
        }
        if (!timed.isEmpty() && now - earliest >= 0) {
            expire(now);
        }
        return count;
    }

    void flush(long now) {
        for (int left = due.size(); left > 0; left--) {
            due.add(due.removeFirst());
            due.getLast().flush(now);
        }
    }

    boolean prepareToSleep() {
        if (!timed.isEmpty()) {
            expire(System.nanoTime());
        }
        if (!timed.isEmpty()) {
            scheduler.wakeAt(earliest);
        }
        return due.isEmpty();
    }

    /** Each link comes back by {@link #watch} if a timer of it still runs. */
    private void expire(long now) {
        earliest = now + Long.MAX_VALUE / 2;
        for (int left = timed.size(); left > 0; left--) {
            Link link = timed.removeFirst();
            link.timed = false;
            link.expire(now);
        }
    }
}
