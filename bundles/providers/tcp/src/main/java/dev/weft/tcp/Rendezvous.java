package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Announcement;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Pool;
import dev.weft.engine.Sink;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The large tagged messages of one connection, in both directions. The sender says "ready to send" with an id, the
 * receiver answers "clear to send" once a receive has matched, and the data follows under that id.
 *
 * <p>That data shares the stream with later messages, which the receiver may not want yet. So only as many of them go
 * ahead as a sink has {@linkplain Sink#OVERDRAFT room for}; the rest are announced too. C can be told of no untagged message,
 * but it stops at any that it does not want, so holding those back would gain nothing.
 */
final class Rendezvous {
    /** Ids run from 1 to this. */
    private static final int LAST_ID = 254;

    /** A longer tagged message waits at its sender for a matching receive. */
    private static final long LONGEST_EAGER = 256 << 10;

    /** Half, which leaves room for the announcements. */
    private static final long MOST_AHEAD = Sink.OVERDRAFT / 2;

    private static final class Outgoing {
        final int index;
        boolean cleared;

        @Nullable
        Outbound message;

        Outgoing(int index) {
            this.index = index;
        }
    }

    private final class Incoming implements Announcement {
        final int id;
        boolean live;
        boolean cleared;
        long length;

        @Nullable
        Inbound target;

        Incoming(int id) {
            this.id = id;
        }

        @Override
        public void fetch(Inbound target) {
            if (closure != null) {
                target.fail(closure);
                return;
            }
            this.target = target;
            toClear.add(this);
            onFramesToSend.run();
        }
    }

    private final Peer peer;
    private final Sink sink;
    private final boolean announcesUntagged;
    private final Runnable onFramesToSend;
    private final Pool<Outgoing> outgoing = new Pool<>(Outgoing::new);
    private final ArrayDeque<Outgoing> cleared = new ArrayDeque<>();
    private final @Nullable Incoming[] incoming = new Incoming[1 << Byte.SIZE];
    private final ArrayDeque<Incoming> toClear = new ArrayDeque<>();
    private @Nullable FabricException closure;

    /** The cost of the messages sent whole since the last time that none was parked. */
    private long ahead;

    Rendezvous(Peer peer, Sink sink, boolean announcesUntagged, Runnable onFramesToSend) {
        this.announcesUntagged = announcesUntagged;
        this.peer = peer;
        this.sink = sink;
        this.onFramesToSend = onFramesToSend;
    }

    /** Whether a message must not be sent whole now. A side that is deaf parks one only if it has to. */
    boolean isNeededFor(Outbound message, boolean deaf) {
        if (outgoing.inUse() > 0 && ahead + message.length() + Sink.HOLDING_COST > MOST_AHEAD) {
            return announcesUntagged || isTagged(message);
        }
        return isTagged(message) && message.length() > LONGEST_EAGER && !deaf;
    }

    boolean canPark() {
        return outgoing.inUse() < LAST_ID;
    }

    void overtakenBy(Outbound message) {
        if (outgoing.inUse() > 0) {
            ahead += message.length() + Sink.HOLDING_COST;
        }
    }

    /** Keeps a message until it is cleared, and returns its id. */
    int park(Outbound message) {
        Outgoing slot = outgoing.take();
        slot.message = message;
        slot.cleared = false;
        return slot.index + 1;
    }

    boolean hasFramesToSend() {
        return !toClear.isEmpty() || !cleared.isEmpty();
    }

    boolean hasClearanceToSend() {
        return !toClear.isEmpty();
    }

    int takeClearanceToSend() {
        Incoming slot = toClear.removeFirst();
        slot.cleared = true;
        return slot.id;
    }

    /** The id of the message that {@link #takeCleared} gives next. */
    int nextCleared() {
        return cleared.getFirst().index + 1;
    }

    Outbound takeCleared() {
        return release(cleared.removeFirst());
    }

    /** Returns whether the sink took the announcement. */
    boolean onReadyToSend(Frame frame) throws ProtocolException {
        Incoming slot = incoming[frame.operationData];
        if (slot == null) {
            slot = new Incoming(frame.operationData);
            incoming[slot.id] = slot;
        } else if (slot.live) {
            throw new ProtocolException("it announces transfer " + slot.id + " twice");
        }
        slot.length = frame.announcedLength;
        slot.cleared = false;
        slot.live = sink.announce(peer, frame.flags, frame.tag, frame.data, frame.announcedLength, slot);
        return slot.live;
    }

    void onClearToSend(int id) throws ProtocolException {
        Outgoing slot = outgoing.find(id - 1);
        if (slot == null || slot.message == null || slot.cleared) {
            throw new ProtocolException("it clears transfer " + id + ", which is not waiting");
        }
        slot.cleared = true;
        cleared.add(slot);
        onFramesToSend.run();
    }

    Inbound onData(Frame frame) throws ProtocolException {
        Incoming slot = incoming[frame.operationData];
        Inbound target = slot == null ? null : slot.target;
        if (slot == null || target == null || !slot.cleared || slot.length != frame.payloadLength) {
            throw new ProtocolException("its data for transfer " + frame.operationData + " is not what was asked for");
        }
        slot.target = null;
        slot.live = false;
        return target;
    }

    /** Fails all that needs this side to write, which is everything but data that is already on its way here. */
    void failUncleared(FabricException cause) {
        closure = cause;
        cleared.clear();
        for (int index = 0; index < outgoing.size(); index++) {
            if (outgoing.get(index).message != null) {
                release(outgoing.get(index)).fail(cause);
            }
        }
        while (!toClear.isEmpty()) {
            fail(toClear.removeFirst(), cause);
        }
    }

    void close(FabricException cause) {
        failUncleared(cause);
        for (Incoming slot : incoming) {
            if (slot != null) {
                fail(slot, cause);
            }
        }
    }

    private static boolean isTagged(Outbound message) {
        return (message.flags() & Flags.TAGGED) != 0;
    }

    private static void fail(Incoming slot, FabricException cause) {
        if (slot.target != null) {
            slot.target.fail(cause);
            slot.target = null;
        }
    }

    private Outbound release(Outgoing slot) {
        Outbound message = requireNonNull(slot.message);
        slot.message = null;
        outgoing.give(slot.index);
        if (outgoing.inUse() == 0) {
            ahead = 0;
        }
        return message;
    }
}
