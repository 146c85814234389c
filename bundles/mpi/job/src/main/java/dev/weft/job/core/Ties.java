package dev.weft.job.core;

import dev.weft.job.Ports;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The connection manager. A child says goodbye once for each connection, and its parent does not end before it has heard them all. */
final class Ties {
    private final Lane lane;
    private final Letters letters;
    private final Waiter waiter;
    private final Set<Tie> toParents = ConcurrentHashMap.newKeySet();

    /** How many goodbyes each child owes. It may be negative while a quick child is ahead of its parent. */
    private final Map<Integer, Integer> owed = new ConcurrentHashMap<>();

    Ties(Lane lane, Letters letters, Waiter waiter) {
        this.lane = lane;
        this.letters = letters;
        this.waiter = waiter;
        lane.control.inbox.on(Header.Kind.GOODBYE, (_, process, _, _, _) -> owed.merge(process, -1, Integer::sum));
    }

    Ports.Connection add(int[] processes, boolean parent) {
        Tie tie = new Tie(processes);
        if (parent) {
            IntStream.of(processes).forEach(child -> owed.merge(child, 1, Integer::sum));
        } else {
            toParents.add(tie);
        }
        return tie;
    }

    /** Goodbyes go out first, since a process can be both parent and child. One that has died owes nothing. */
    void end() {
        List.copyOf(toParents).forEach(Tie::disconnect);
        for (int child : List.copyOf(owed.keySet())) {
            var _ = letters.awaitFrom(peerOf(child), () -> owed.getOrDefault(child, 0) <= 0);
        }
    }

    private long peerOf(int process) {
        return lane.locked(() -> lane.peers.destination(process));
    }

    private final class Tie implements Ports.Connection {
        private final int[] processes;

        Tie(int[] processes) {
            this.processes = processes;
        }

        @Override
        public int[] processes() {
            return processes.clone();
        }

        @Override
        public void disconnect() {
            if (toParents.remove(this)) {
                IntStream.of(processes)
                        .mapToObj(parent -> lane.control.signal(Header.Kind.GOODBYE, peerOf(parent)))
                        .toList()
                        .forEach(waiter::outcome);
            }
        }
    }
}
