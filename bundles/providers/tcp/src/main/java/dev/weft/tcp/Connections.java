package dev.weft.tcp;

import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.spi.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Polls an endpoint's connections. A few are read directly, which saves a system call for each message; more than that,
 * or any while the domain sleeps, are left to the selector.
 */
final class Connections {
    private static final int MOST_READ_DIRECTLY = 3;

    private final Scheduler scheduler;
    private final List<Connection> all = new ArrayList<>();

    /** Those with something to write, or to offer again. */
    private final ArrayDeque<Connection> listed = new ArrayDeque<>();

    private boolean watched;

    Connections(Scheduler scheduler) {
        this.scheduler = scheduler;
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

    int progress() {
        setWatched(all.size() > MOST_READ_DIRECTLY);
        int work = attendToListed();
        if (watched) {
            scheduler.pollChannels();
        } else {
            for (int i = all.size() - 1; i >= 0; i--) {
                work += all.get(i).read() ? 1 : 0;
            }
        }
        return work + attendToListed();
    }

    boolean prepareToSleep() {
        setWatched(true);
        return attendToListed() == 0 && listed.isEmpty();
    }

    void flush() {
        for (int count = listed.size(); count > 0; count--) {
            Connection connection = listed.removeFirst();
            listed.add(connection);
            connection.flush();
        }
    }

    void resume() {
        for (int i = 0; i < all.size(); i++) {
            all.get(i).resume();
        }
    }

    void disconnect(Peer peer, FabricException cause) {
        all.stream()
                .filter(connection -> connection.peer().equals(peer))
                .toList()
                .forEach(connection -> connection.close(cause));
    }

    void close(FabricException cause) {
        List.copyOf(all).forEach(connection -> connection.close(cause));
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
