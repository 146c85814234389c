package dev.weft.libfabric;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The way to one peer. What the library has no room for waits here, in order, so a program never sees it refuse. */
final class Lane implements Route {
    final Peer peer;

    /** The library's numbers for the peer: to send to, and that of its messages. */
    final long index;

    final long source;

    /** How many of its operations the library has. */
    int started;

    /** How many polls have found completions since it failed. Some of those may be its own. */
    int pollsAfterFailure;

    private final Transmits transmits;

    private final @Nullable ProcessHandle process;
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>();

    /** The oldest that waits, once its bytes are staged. */
    private @Nullable Work staged;

    /** Why nothing can go this way. */
    private @Nullable FabricException failure;

    private long ticksRefused;

    Lane(Transmits transmits, Peer peer, long index, long source, @Nullable FabricException failure) {
        this.transmits = transmits;
        this.peer = peer;
        this.index = index;
        this.failure = failure;
        this.source = source;
        process = Neighbours.processOf(peer.address()).orElse(null);
    }

    @Override
    public boolean trySendShort(Object buffer, long offset, long length, int flags, long tag, long data) {
        return waiting.isEmpty()
                && failure == null
                && transmits.inject(buffer, offset, length, index, flags, tag, data);
    }

    @Override
    public void send(Outbound operation) {
        waiting.add(operation);
        if (waiting.size() == 1 && (failure != null || advance() == 0)) {
            transmits.retryLater(this);
        }
    }

    boolean hasDied() {
        return process != null && !process.isAlive();
    }

    boolean isBlocked() {
        return !waiting.isEmpty();
    }

    @Nullable
    FabricException failure() {
        return failure;
    }

    /** Starts as many as the library takes, and returns how many no longer wait. */
    int advance() {
        int count = 0;
        while (!waiting.isEmpty() && transmits.mayStart() && startOldest()) {
            ticksRefused = 0;
            count++;
        }
        return count;
    }

    /**
     * Finds out whether the peer is gone. The library's answer to that is often to have no room, for ever.
     *
     * @param busy whether the library is not even being asked
     */
    void tick(boolean busy, long patience) {
        ticksRefused = waiting.isEmpty() || busy || started > 0 || process != null ? 0 : ticksRefused + 1;
        if (ticksRefused > patience) {
            failure = Directory.unreachable(
                    peer.address(), "libfabric has taken nothing for it within " + Parameters.TIMEOUT.variable());
        } else if (Neighbours.hasClosed(peer.address()) || hasDied()) {
            failure = Directory.unreachable(peer.address(), "it has closed or died");
        }
    }

    /** Fails what waits. The lane is not used again. */
    void end(FabricException cause) {
        failure = cause;
        if (staged != null) {
            transmits.discard(staged);
            staged = null;
        }
        while (!waiting.isEmpty()) {
            waiting.removeFirst().fail(cause);
        }
    }

    private boolean startOldest() {
        Outbound oldest = waiting.getFirst();
        try {
            if (staged == null && transmits.canInject(oldest)) {
                if (!transmits.inject(oldest, index)) {
                    return false;
                }
                waiting.removeFirst().complete();
                return true;
            }
            Work work = staged != null ? staged : transmits.stage(oldest);
            staged = null;
            if (!transmits.start(work, oldest, this)) {
                staged = work;
                return false;
            }
            waiting.removeFirst();
        } catch (FabricException e) {
            waiting.removeFirst().fail(e);
        }
        return true;
    }
}
