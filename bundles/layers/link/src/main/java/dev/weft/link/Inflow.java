package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a lane. It passes each frame on once and in order, and parks those that cannot be taken yet. The
 * sender's window bounds them, so a path is never held back.
 */
final class Inflow {
    /** What the frames go to. */
    interface Taker {
        /** Returns false if the frame must be offered again later. */
        boolean take(int kind, int flags, long tag, Slab bytes, int at, int length);
    }

    private static final int ACKNOWLEDGED_TOGETHER = 16 << 10;

    private final FrameRing parked = new FrameRing();

    /** The parked frames whose bytes are still arriving. */
    private final ArrayDeque<Arriving> arriving = new ArrayDeque<>(0);

    private final ArrayDeque<Arriving> spare = new ArrayDeque<>(0);
    private final Link link;
    private final Station station;
    private final Sink sink;
    private final Peer peer;
    private final Taker taker;

    /** The header that comes next, if that is a message. */
    private long next;

    /** When this much has been taken, an acknowledgement is due. */
    private long dueAt = Wire.step(ACKNOWLEDGED_TOGETHER);

    private boolean holding = true;

    Inflow(Link link, Station station, Taker taker) {
        this.link = link;
        this.station = station;
        this.taker = taker;
        sink = station.sink;
        peer = link.peer;
    }

    /** The way of most messages. It does nothing, and returns false, if anything is unusual. */
    boolean tryDeliver(long header, int flags, long tag, Slab bytes, int at, int length) {
        if (header != next || holding || !sink.deliver(peer, flags & Flags.TAGGED, tag, 0, bytes, at, length)) {
            return false;
        }
        next = header + Wire.step(FrameRing.size(length));
        checkDue(next);
        return true;
    }

    /** How many bytes a frame is ahead of the one that must come next. */
    long lead(long header) {
        return Wire.distance(next, header);
    }

    /** Takes the next frame. */
    void deliver(int kind, int flags, long tag, Slab bytes, int at, int length) {
        if (!holding && !station.isVisited() && taker.take(kind, flags, tag, bytes, at, length)) {
            next += Wire.step(FrameRing.size(length));
            checkDue(next);
        } else {
            int to = park(kind, flags, tag, length);
            parked.slab().write(to, bytes.segment(), at, length);
            station.links.noteHolding(link);
        }
    }

    /** Takes the next frame, whose bytes follow. */
    Inbound begin(Conduit conduit, int kind, int flags, long tag, int length) {
        long position = parked.tail();
        park(kind, flags, tag, length);
        Arriving frame = spare.isEmpty() ? new Arriving() : spare.pop();
        arriving.add(frame.begin(conduit, position, length));
        return frame;
    }

    /** Offers the parked frames again. */
    void resume() {
        if (!holding || station.isVisited()) {
            return;
        }
        for (long at; (at = parked.head()) != wholeUntil(); ) {
            int length = parked.lengthAt(at);
            if (!taker.take(
                    parked.kindAt(at),
                    parked.flagsAt(at),
                    parked.tagAt(at),
                    parked.slab(),
                    parked.payloadAt(at),
                    length)) {
                break;
            }
            parked.dropBefore(at + FrameRing.size(length));
        }
        holding = !parked.isEmpty();
        checkDue(taken());
    }

    /** Sends every frame the long way until the next {@link #resume}. */
    void hold() {
        holding = true;
    }

    boolean isUnderWay() {
        return !arriving.isEmpty();
    }

    boolean isHolding() {
        return holding;
    }

    /** The header of the oldest frame that has not been taken. */
    long taken() {
        return next - Wire.step(parked.tail() - parked.head());
    }

    /** The same, for an acknowledgement. */
    long acknowledge() {
        dueAt = taken() + Wire.step(ACKNOWLEDGED_TOGETHER);
        return taken();
    }

    /** Forgets what has not arrived whole, since the sender repeats it under this ticket. */
    void restart(int ticket) {
        long whole = wholeUntil();
        next = (Wire.positionOf(next) - Wire.step(parked.tail() - whole)) | Wire.header(Wire.MESSAGE, ticket);
        parked.dropFrom(whole);
        while (!arriving.isEmpty()) {
            arriving.removeFirst().wanted = false;
        }
    }

    /** Drops all that is parked. */
    void discard() {
        restart(Wire.ticket(next));
        parked.dropBefore(parked.tail());
    }

    void tick() {
        parked.tick();
    }

    private long wholeUntil() {
        return arriving.isEmpty() ? parked.tail() : arriving.getFirst().position;
    }

    private int park(int kind, int flags, long tag, int length) {
        if (length > Wire.LONGEST_FRAME || parked.reserve(length) == FrameRing.FULL) {
            throw Wire.violation("it sends more than its window");
        }
        holding = true;
        next += Wire.step(FrameRing.size(length));
        return parked.append(kind, flags, tag, length);
    }

    private void checkDue(long taken) {
        if (taken - dueAt >= 0) {
            link.acknowledgeSoon();
        }
    }

    private final class Arriving extends Inbound {
        private long position;
        private boolean wanted;
        private @Nullable Conduit conduit;

        Arriving begin(Conduit conduit, long position, int length) {
            this.conduit = conduit;
            this.position = position;
            wanted = true;
            start(length);
            return this;
        }

        @Override
        public @Nullable Object buffer() {
            return wanted ? parked.slab().segment() : null;
        }

        @Override
        public long offset() {
            return parked.payloadAt(position) + position();
        }

        @Override
        public long contiguous() {
            return remaining();
        }

        /** The ring moves when it grows. */
        @Override
        public boolean isRevocable() {
            return true;
        }

        @Override
        public void spoil(FabricException cause) {
            throw new AssertionError("the ring cannot be closed", cause);
        }

        @Override
        public void complete() {
            conduit = null;
            if (wanted) {
                arriving.removeFirstOccurrence(this);
                spare.push(this);
                link.resume();
            }
        }

        /** It stays in the way of the frames behind it, until the sender starts again. */
        @Override
        public void fail(FabricException cause) {
            if (wanted) {
                requireNonNull(conduit).falter(cause);
            }
            conduit = null;
        }
    }
}
