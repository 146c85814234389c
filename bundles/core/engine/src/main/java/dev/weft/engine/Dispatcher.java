package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Activity;
import dev.weft.spi.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds each operation's route, and keeps the two promises that outlast a call: a batch under {@link Flags#MORE} leaves
 * even if its end never comes, and what waits behind a {@link Flags#FENCE} starts when it may. While a peer has either,
 * its {@link Peer#route} is null, which keeps every operation off the shortest way.
 */
final class Dispatcher implements Activity {
    private final Scheduler scheduler;
    private final Function<Peer, Route> router;
    private final ArrayDeque<Peer> corked = new ArrayDeque<>();
    private final ArrayDeque<Peer> unfenced = new ArrayDeque<>();
    private final List<Peer> fenced = new ArrayList<>();

    /** Only while it is needed, since a second activity costs every poll. */
    private boolean attached;

    Dispatcher(Scheduler scheduler, Function<Peer, Route> router) {
        this.scheduler = scheduler;
        this.router = router;
    }

    Route routeTo(Peer peer) {
        Route route = peer.carrier;
        if (route == null) {
            route = router.apply(peer);
            peer.carrier = route;
            settle(peer);
        }
        return route;
    }

    /** The route for an operation with these flags, or null if it must be {@linkplain #hold held}. */
    @Nullable
    Route begin(Peer peer, long flags) {
        if (!peer.fenced.isEmpty() || ((flags & Flags.FENCE) != 0 && peer.outstanding > 0)) {
            return null;
        }
        Route route = routeTo(peer);
        if ((flags & Flags.MORE) != 0 && peer.corked == null) {
            peer.corked = route;
            settle(peer);
            corked.add(peer);
            route.cork();
            attach();
            scheduler.requestFlush();
        }
        return route;
    }

    void end(Peer peer, long flags) {
        if ((flags & Flags.MORE) == 0 && peer.corked != null) {
            corked.removeLastOccurrence(peer);
            uncork(peer);
        }
    }

    void hold(Operation operation) {
        Peer peer = operation.peer();
        peer.fenced.add(operation);
        if (peer.fenced.size() == 1) {
            fenced.add(peer);
            settle(peer);
            attach();
        }
    }

    /** The transport is still inside its own call, so what this frees starts at the next progress. */
    void ended(Peer peer) {
        if (!peer.fenced.isEmpty() && peer.outstanding == peer.fenced.size()) {
            unfenced.add(peer);
            scheduler.requestProgress();
        }
    }

    void cancel(Peer peer, FabricException cause) {
        while (!peer.fenced.isEmpty()) {
            takeHeld(peer).fail(cause);
        }
    }

    void close(FabricException cause) {
        flush();
        List.copyOf(fenced).forEach(peer -> cancel(peer, cause));
        scheduler.detach(this);
    }

    @Override
    public int progress() {
        int work = corked.size() + unfenced.size();
        flush();
        while (!unfenced.isEmpty()) {
            release(unfenced.removeFirst());
        }
        return work;
    }

    @Override
    public boolean prepareToSleep() {
        return progress() == 0;
    }

    @Override
    public void tick() {
        if (corked.isEmpty() && fenced.isEmpty() && unfenced.isEmpty()) {
            attached = false;
            scheduler.detach(this);
        }
    }

    @Override
    public void flush() {
        while (!corked.isEmpty()) {
            uncork(corked.removeFirst());
        }
    }

    private void release(Peer peer) {
        ArrayDeque<Operation> held = peer.fenced;
        while (!held.isEmpty()
                && (peer.outstanding == held.size() || (held.getFirst().posted() & Flags.FENCE) == 0)) {
            routeTo(peer).send(takeHeld(peer));
        }
    }

    private Operation takeHeld(Peer peer) {
        Operation first = peer.fenced.removeFirst();
        if (peer.fenced.isEmpty()) {
            fenced.remove(peer);
            settle(peer);
        }
        return first;
    }

    private static void uncork(Peer peer) {
        Route route = requireNonNull(peer.corked);
        peer.corked = null;
        settle(peer);
        route.uncork();
    }

    private static void settle(Peer peer) {
        peer.route = peer.corked == null && peer.fenced.isEmpty() ? peer.carrier : null;
    }

    private void attach() {
        if (!attached) {
            attached = true;
            scheduler.attach(this);
        }
    }
}
