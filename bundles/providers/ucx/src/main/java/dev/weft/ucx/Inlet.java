package dev.weft.ucx;

import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receiving half of a link. It keeps the frames that cannot be served yet, which credit bounds, even past the link's end. */
final class Inlet {
    private static final int CREDIT_BATCH = Frame.WINDOW / 4;

    final Peer peer;

    private final Outlet outlet;
    private final Results results;
    private final Reception reception;
    private final List<Inlet> holding;

    /** Records as in the {@link Inbox}, from {@link #first} to {@link #end}. Made when it is first needed. */
    private @Nullable Slab held;

    private int first;
    private int end;
    private char number;
    private int served;

    /** One of an earlier link with this peer, whose frames come first. */
    private @Nullable Inlet earlier;

    private @Nullable FabricException ended;

    /** @param holding the endpoint's inlets that hold frames, the oldest first */
    Inlet(Peer peer, Sink sink, Outlet outlet, List<Inlet> holding) {
        this.peer = peer;
        this.outlet = outlet;
        this.holding = holding;
        results = new Results(peer, sink, outlet);
        reception = new Reception(peer, sink, outlet.answers, results);
        earlier = holding.reversed().stream()
                .filter(each -> each.peer.equals(peer))
                .findFirst()
                .orElse(null);
    }

    boolean isHolding() {
        return end != 0;
    }

    /** Throws {@link FabricException} if the peer breaks the protocol. */
    void take(long word, Slab bytes, int at, int length) {
        Frame.expect(
                Frame.number(word) == number++ && length <= Frame.LONGEST, "a frame that is out of turn or too long");
        int kind = Frame.kind(word);
        if (kind > Frame.ABORT) {
            results.take(kind, bytes, at, length);
        } else if (end == 0 && isNext() && reception.serve(word, bytes, at, length)) {
            if (!repay(length) && kind == Frame.SHORT) {
                return;
            }
        } else {
            hold(bytes, at, length);
        }
        outlet.flush();
    }

    /** Offers the held frames again, and returns how many were taken. */
    int resume() {
        int count = 0;
        for (Slab frames = held; frames != null && first < end && isNext(); count++) {
            int length = (int) frames.get(first);
            int at = first + Long.BYTES;
            if (!reception.serve(frames.get(at), frames, at, length)) {
                break;
            }
            first += Inbox.recordLength(length);
            repay(length);
        }
        if (first == end) {
            forget();
        }
        outlet.flush();
        return count;
    }

    /** Nothing more will arrive. What is held stays to be served. */
    void end(FabricException cause) {
        ended = cause;
        results.close(cause);
        if (!isHolding()) {
            reception.abandon(cause);
        }
    }

    /** The same, but drops what is held. */
    void discard(FabricException cause) {
        end(cause);
        forget();
    }

    private void forget() {
        first = 0;
        end = 0;
        holding.remove(this);
        if (ended != null) {
            held = null;
            reception.abandon(ended);
        }
    }

    private boolean isNext() {
        if (earlier != null && !earlier.isHolding()) {
            earlier = null;
        }
        return earlier == null;
    }

    /** Returns whether credit is on its way. */
    private boolean repay(int length) {
        served += Inbox.recordLength(length);
        if (served < CREDIT_BATCH) {
            return false;
        }
        outlet.answers.note(Frame.CREDIT, Frame.NO_TICKET, served);
        served = 0;
        return true;
    }

    private void hold(Slab bytes, int at, int length) {
        int size = Inbox.recordLength(length);
        Frame.expect(end - first + size <= Frame.WINDOW, "more than it had credit for");
        if (held == null) {
            held = new Slab(Arena.ofAuto().allocate(Frame.WINDOW, Long.BYTES));
        }
        if (end == 0) {
            holding.add(this);
        } else if (end + size > Frame.WINDOW) {
            MemorySegment.copy(held.segment(), first, held.segment(), 0, end - first);
            end -= first;
            first = 0;
        }
        held.set(end, length);
        held.write(end + Long.BYTES, bytes.segment(), at, length);
        end += size;
    }
}
