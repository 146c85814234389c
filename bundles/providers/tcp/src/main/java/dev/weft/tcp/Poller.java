package dev.weft.tcp;

import dev.weft.spi.Activity;
import dev.weft.spi.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Polls the connections of all a domain's endpoints. A few are read directly, which saves a system call for each
 * message; more than that, or any while the domain sleeps, are left to the selector, so that idle ones cost nothing.
 */
final class Poller implements Activity {
    private static final int MOST_READ_DIRECTLY = 3;

    private static final Map<Scheduler, Poller> BY_DOMAIN = new ConcurrentHashMap<>();

    /** An endpoint, active or passive. */
    interface Member {
        void tick();
    }

    private final Scheduler scheduler;
    private final Set<Member> members = new LinkedHashSet<>();
    private final List<Connection> all = new ArrayList<>();

    /** Those with something to write, or to offer again. */
    private final ArrayDeque<Connection> listed = new ArrayDeque<>();

    private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();
    private boolean watched;

    private Poller(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** The domain's poller, which lasts until its last member leaves. */
    static Poller join(Scheduler scheduler, Member member) {
        Poller poller = BY_DOMAIN.computeIfAbsent(scheduler, Poller::new);
        if (poller.members.isEmpty()) {
            scheduler.attach(poller);
        }
        poller.members.add(member);
        return poller;
    }

    void leave(Member member) {
        if (members.remove(member) && members.isEmpty()) {
            scheduler.detach(this);
            BY_DOMAIN.remove(scheduler);
        }
    }

    Scheduler scheduler() {
        return scheduler;
    }

    void add(Connection connection) {
        all.add(connection);
        connection.setWatched(watched);
    }

    void remove(Connection connection) {
        all.remove(connection);
    }

    void list(Connection connection) {
        if (!connection.listed) {
            connection.listed = true;
            listed.add(connection);
        }
    }

    /** Runs at the next progress what may not happen within the call that causes it. */
    void defer(Runnable action) {
        deferred.add(action);
        scheduler.requestProgress();
    }

    @Override
    public int progress() {
        int work = deferred.isEmpty() ? 0 : runDeferred();
        setWatched(all.size() > MOST_READ_DIRECTLY);
        work += attendToListed();
        if (watched) {
            scheduler.pollChannels();
        } else {
            for (int i = all.size() - 1; i >= 0; i--) {
                // A layer that hears of one connection may close others.
                work += i < all.size() && all.get(i).read() ? 1 : 0;
            }
        }
        return work + attendToListed();
    }

    @Override
    public boolean prepareToSleep() {
        setWatched(true);
        return attendToListed() == 0 && listed.isEmpty() && deferred.isEmpty();
    }

    @Override
    public void tick() {
        List.copyOf(members).forEach(Member::tick);
    }

    @Override
    public void flush() {
        for (int count = listed.size(); count > 0; count--) {
            Connection connection = listed.removeFirst();
            listed.add(connection);
            connection.flush();
        }
    }

    private int runDeferred() {
        for (int count = deferred.size(); count > 0; count--) {
            deferred.removeFirst().run();
        }
        return 1;
    }

    private int attendToListed() {
        int work = 0;
        for (int count = listed.size(); count > 0; count--) {
            Connection connection = listed.removeFirst();
            work += connection.attend() ? 1 : 0;
            connection.listed = false;
            if (connection.needsPolling()) {
                list(connection);
            }
        }
        return work;
    }

    private void setWatched(boolean watched) {
        if (this.watched != watched) {
            this.watched = watched;
            for (int i = 0; i < all.size(); i++) {
                all.get(i).setWatched(watched);
            }
        }
    }
}
