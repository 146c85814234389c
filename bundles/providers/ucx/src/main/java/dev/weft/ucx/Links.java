package dev.weft.ucx;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.spi.Log;
import dev.weft.spi.Scheduler;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An endpoint's links: at most one with each peer, found by the id in a frame. */
final class Links implements Inbox.Reader {
    /** An id is a place in the table, and above that a random number that tells its uses apart. */
    private static final int INDEX_BITS = 18;

    private static final int INDEX_MASK = (1 << INDEX_BITS) - 1;
    private static final Logger LOG = Log.of(UcxProvider.NAME, Log.Subsystem.EP_CTRL);

    final HeldFrames held;
    final Partings partings;
    final Callers callers = new Callers();

    private final Station station;
    private final Sink sink;
    private final Scheduler scheduler;
    private final Map<Peer, Link> byPeer = new HashMap<>();
    private final BitSet taken = new BitSet();
    private final ArrayDeque<Link> attended = new ArrayDeque<>();
    private @Nullable Link[] table = new Link[8];

    Links(Station station, Sink sink, Scheduler scheduler) {
        this.station = station;
        this.sink = sink;
        this.scheduler = scheduler;
        held = new HeldFrames(scheduler, this::onViolation);
        partings = new Partings(station);
    }

    /** The link with a peer. If there is none, the caller is given a new one to start. */
    Link with(Peer peer, Consumer<Link> start) {
        Link link = byPeer.get(peer);
        if (link == null) {
            int index = taken.nextClearBit(0);
            long use = ThreadLocalRandom.current().nextLong(1, 1L << (Frame.LINK_BITS - INDEX_BITS));
            link = new Link(use << INDEX_BITS | index, peer, station, sink, this::attend, held);
            table = index < table.length ? table : Arrays.copyOf(table, 2 * index);
            table[index] = link;
            taken.set(index);
            byPeer.put(peer, link);
            start.accept(link);
            attend(link);
        }
        return link;
    }

    /** Whether there is work that no event of UCX will announce. */
    boolean isBusy() {
        return !attended.isEmpty() || !partings.isEmpty();
    }

    int progress(boolean nothingArrives) {
        int work = 0;
        for (int turns = attended.size(); turns > 0; turns--) {
            Link link = attended.removeFirst();
            link.attended = false;
            try {
                work += link.progress();
                FabricException failure = link.dueFailure(nothingArrives && !held.isResumed());
                if (failure != null) {
                    lose(link, failure, failure.code() == ErrorCode.TIMED_OUT);
                }
            } finally {
                if (link.isBusy()) {
                    attend(link);
                }
            }
        }
        return partings.isEmpty() ? work : work + partings.progress();
    }

    void failUnanswered(Duration patience) {

        for (Link link : table) {
            if (link != null && link.remoteId == 0 && ++link.ticksUnanswered > patience.dividedBy(Scheduler.TICK)) {
                link.fail(new FabricException(
                        ErrorCode.TIMED_OUT,
                        link.peer + " did not answer " + station.name() + " within " + patience.toSeconds() + " s"));
                attend(link);
            }
        }
    }

    /** Ends the links with these peers from this side. */
    void disconnect(Predicate<Peer> whose, FabricException cause) {
        held.discard(whose, cause);
        List.copyOf(byPeer.values()).stream()
                .filter(link -> whose.test(link.peer))
                .forEach(link -> end(link, cause, true));
    }

    @Override
    public void onFrame(Slab bytes, int at, int length) {
        if (length < Long.BYTES) {
            return;
        }
        long word = bytes.get(at);
        if (Frame.kind(word) >= Frame.HELLO) {
            Greeting greeting = callers.hear(bytes, at, length);
            if (greeting != null) {
                onGreeting(greeting);
            }
            return;
        }
        int index = (int) Frame.link(word) & INDEX_MASK;
        Link link = index < table.length ? table[index] : null;
        if (link != null && link.id == Frame.link(word)) { // or else it is for one that has ended
            try {
                link.inlet.take(word, bytes, at, length);
            } catch (FabricException violation) {
                onViolation(link.inlet, violation);
            }
        }
    }

    @Override
    public void onFailure(long endpoint, int status) {
        partings.onFailure(endpoint, status);
        for (Link link : table) {
            if (link != null && link.isOn(endpoint)) {
                link.onFailure(status);
                attend(link);
            }
        }
    }

    private void onGreeting(Greeting greeting) {
        Peer peer = sink.peer(greeting.name());
        Link link = byPeer.get(peer);
        boolean unopened = link != null && link.remoteId == 0;
        if (greeting.kind() != Frame.HELLO) {
            partings.onGoodbye(greeting);
            if (greeting.last()) {
                station.worker().avoid(greeting.worker());
            }
            if (link != null && (unopened ? link.id == greeting.to() : link.remoteId == greeting.from())) {
                lose(link, Link.unreachable(peer, "has closed"), false);
            }
        } else if (link != null && unopened && (greeting.to() == 0 || greeting.to() == link.id)) {
            link.onHello(greeting);
            attend(link);
        } else if (greeting.to() != 0 || taken.nextClearBit(0) > INDEX_MASK) {
            partings.refuse(greeting);
        } else {
            if (link != null) {
                lose(link, Link.unreachable(peer, "has started anew"), false);
            }
            with(peer, created -> created.onHello(greeting));
        }
    }

    private void onViolation(Inlet inlet, FabricException violation) {
        var cause = new FabricException(violation.code(), inlet.peer + " was dropped: " + violation.getMessage());
        LOG.log(Level.WARNING, cause.getMessage());
        inlet.discard(cause);
        Link link = byPeer.get(inlet.peer);
        if (link != null && link.inlet.equals(inlet)) {
            lose(link, cause, true);
        }
    }

    /** The sink hears first, so that no operation that waits behind a fence is let go by the failure of the one before. */
    private void lose(Link link, FabricException cause, boolean tellPeer) {
        sink.lost(link.peer, cause);
        end(link, cause, tellPeer);
    }

    private void end(Link link, FabricException cause, boolean tellPeer) {
        int index = (int) link.id & INDEX_MASK;
        byPeer.remove(link.peer);
        table[index] = null;
        taken.clear(index);
        link.end(cause, tellPeer, partings);
        scheduler.requestProgress();
    }

    private void attend(Link link) {
        if (!link.attended) {
            link.attended = true;
            attended.add(link);
            scheduler.requestProgress();
        }
    }
}
