package dev.weft.shm;

import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An endpoint's incoming connections. Among many, a quiet one is left asleep and no longer polled, so that idle peers
 * cost an active one nothing; its doorbell brings it back.
 */
final class Inlets {
    private static final int ALWAYS_POLLED = 8;

    private final Set<Inlet> all = new LinkedHashSet<>();
    private final Set<Inlet> endings = new LinkedHashSet<>();

    /** Marked asleep at the last tick, but polled until the next in case the sender had not seen the mark. */
    private final Set<Inlet> drowsy = new HashSet<>();

    private final Reception reception;
    private Inlet[] polled = {};

    /** Spares every poll a look into {@code endings}. */
    private boolean hasEndings;

    Inlets(Station station) throws IOException {
        reception = new Reception(station, (socket, hello) -> {
            Inlet inlet = new Inlet(station, socket, hello, this::onNews);
            all.add(inlet);
            onNews(inlet);
        });
    }

    int progress() {
        int work = polled.length == 1 ? polled[0].progress() : progressAll();
        return hasEndings ? work + end() : work;
    }

    /** Delivers all that any sender has published, even one that has not been accepted yet. */
    void drain() {
        reception.admitAll();
        all.forEach(Inlet::drain);
    }

    void resume() {
        for (Inlet inlet : polled) {
            inlet.resume();
        }
    }

    void setAsleep(boolean asleep) {
        for (Inlet inlet : polled) {
            if (asleep || !drowsy.contains(inlet)) {
                inlet.doorbell().setAsleep(asleep);
            }
        }
    }

    void tick() {
        reception.tick();
        all.forEach(Inlet::tick);
        Set<Inlet> asleep = new HashSet<>();
        for (Inlet inlet : polled) {
            boolean quiet = inlet.takeQuiet();
            if (inlet.isEnding()) {
                onNews(inlet);
            } else if (!quiet || all.size() <= ALWAYS_POLLED) {
                drowsy.remove(inlet);
            } else if (drowsy.remove(inlet) && inlet.doorbell().isAsleep()) {
                asleep.add(inlet);
            } else {
                inlet.doorbell().setAsleep(true);
                drowsy.add(inlet);
            }
        }
        stopPolling(asleep);
    }

    void distrust(Peer peer) {
        all.stream().filter(inlet -> inlet.peer().equals(peer)).forEach(Inlet::distrust);
    }

    void disconnect(Peer peer, FabricException cause) {
        Set<Inlet> closed =
                all.stream().filter(inlet -> inlet.peer().equals(peer)).collect(Collectors.toSet());
        closed.forEach(inlet -> inlet.close(cause));
        endings.removeAll(closed);
        drop(closed);
    }

    void close(FabricException cause) {
        reception.close();
        all.forEach(inlet -> inlet.close(cause));
        all.clear();
    }

    private int progressAll() {
        int work = 0;
        for (Inlet inlet : polled) {
            work += inlet.progress();
        }
        return work;
    }

    private void onNews(Inlet inlet) {
        if (inlet.isEnding()) {
            endings.add(inlet);
            hasEndings = true;
        }
        for (Inlet each : polled) {
            if (each.equals(inlet)) {
                return;
            }
        }
        polled = Arrays.copyOf(polled, polled.length + 1);
        polled[polled.length - 1] = inlet;
    }

    private int end() {
        Set<Inlet> closed = List.copyOf(endings).stream().filter(Inlet::end).collect(Collectors.toSet());
        endings.clear();
        hasEndings = false;
        drop(closed);
        return 1;
    }

    private void drop(Set<Inlet> closed) {
        all.removeAll(closed);
        drowsy.removeAll(closed);
        stopPolling(closed);
    }

    private void stopPolling(Set<Inlet> inlets) {
        if (!inlets.isEmpty()) {
            polled = Stream.of(polled).filter(Predicate.not(inlets::contains)).toArray(Inlet[]::new);
        }
    }
}
