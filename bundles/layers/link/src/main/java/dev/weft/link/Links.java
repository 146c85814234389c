package dev.weft.link;

import dev.weft.engine.Peer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An endpoint's links, by peer. */
final class Links {
    /** Attached to a peer that has said goodbye, so that nothing waits for a path to it. */
    private static final Object CLOSED = new Object();

    private final Map<Peer, Link> byPeer = new LinkedHashMap<>();

    /** Those with messages that the sink has refused. They may have ended. */
    private final ArrayList<Link> holding = new ArrayList<>();

    /** Those that have ended on a visiting thread, and so have yet to end their operations. */
    final Set<Link> unsettled = new LinkedHashSet<>();

    private final Station station;
    private final long patience;

    /** @param patience the ticks that operations wait for a path */
    Links(Station station, long patience) {
        this.station = station;
        this.patience = patience;
    }

    @Nullable
    Link find(Peer peer) {
        return byPeer.get(peer);
    }

    Link to(Peer peer) {
        return byPeer.computeIfAbsent(
                peer, _ -> new Link(station, peer, CLOSED.equals(peer.attachment) ? 0 : patience));
    }

    List<Link> all() {
        return List.copyOf(byPeer.values());
    }

    /** The same, after those that have yet to end their operations. */
    List<Link> allUnclosed() {
        return Stream.concat(unsettled.stream(), byPeer.values().stream()).toList();
    }

    List<Link> unclosedWith(Peer peer) {
        return Stream.concat(unsettled.stream().filter(link -> link.peer.equals(peer)), Stream.ofNullable(find(peer)))
                .toList();
    }

    void remove(Link link) {
        byPeer.remove(link.peer, link);
    }

    void noteClosed(Peer peer) {
        peer.attachment = CLOSED;
    }

    /** Returns how many ticks to wait for a path to a peer that has just been admitted. */
    long noteAlive(Peer peer) {
        peer.attachment = null;
        return patience;
    }

    void noteHolding(Link link) {
        if (!link.listedAsHolding) {
            link.listedAsHolding = true;
            holding.add(link);
        }
    }

    boolean isHolding() {
        return !holding.isEmpty();
    }

    void resume() {
        while (!holding.isEmpty()) {
            Link link = holding.removeLast();
            link.listedAsHolding = false;
            link.attendSoon();
        }
    }
}
