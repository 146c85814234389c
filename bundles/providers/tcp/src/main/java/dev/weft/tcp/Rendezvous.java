package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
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
 */
final class Rendezvous {
    /** Ids run from 1 to this. */
    private static final int LAST_ID = 254;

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
    private final Runnable onFramesToSend;
    private final Pool<Outgoing> outgoing = new Pool<>(Outgoing::new);
    private final ArrayDeque<Outgoing> cleared = new ArrayDeque<>();
    private final @Nullable Incoming[] incoming = new Incoming[1 << Byte.SIZE];
    private final ArrayDeque<Incoming> toClear = new ArrayDeque<>();
    private @Nullable FabricException closure;

    Rendezvous(Peer peer, Sink sink, Runnable onFramesToSend) {
        this.peer = peer;
        this.sink = sink;
        this.onFramesToSend = onFramesToSend;
    }

    boolean hasFreeId() {
        return outgoing.inUse() < LAST_ID;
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
        return message;
    }
}
