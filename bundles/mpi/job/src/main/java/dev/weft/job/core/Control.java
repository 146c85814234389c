package dev.weft.job.core;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Completion;
import dev.weft.api.Flags;
import dev.weft.job.select.Feature;
import dev.weft.job.select.MatchBits;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Sends the job's own messages: untagged to multi-receive buffers or, without active messages, under a tag of their own. */
final class Control {
    static final int LONGEST = Staging.CELL;
    static final int LONGEST_PAYLOAD = LONGEST - Header.SIZE;

    /** For a sender to fill in. It is free again when the call returns. */
    final Header header = new Header();

    final Inbox inbox;

    private final Lane lane;
    private final int kindFlag;
    private final MemorySegment scratch;
    private final Step carrying = new Carrying();
    private final Step queued = op -> retry(op);
    private final Step confirming = op -> post(op, op.bits, Flags.TRANSMIT_COMPLETE);

    Control(Lane lane) {
        this.lane = lane;
        kindFlag = lane.choice.has(Feature.AM) ? Flags.NONE : Flags.TAGGED;
        scratch = Arena.ofAuto()
                .allocate(Math.min(LONGEST, lane.choice.offer().limits().injectSize()), Long.BYTES);
        inbox = new Inbox(lane);
    }

    /** Sends a copy now, or returns false. Those that this sends to one process are handled in order. */
    boolean trySend(Header head, int process, MemorySegment payload, long offset, long length) {
        Peers.State state = lane.peers.state(process);
        long peer = lane.peers.destination(process);
        head.sequence = state.sentSequence;
        boolean sent;
        if (Header.SIZE + length <= scratch.byteSize()) {
            fill(scratch, head, payload, offset, length);
            long context = head.kind == Header.Kind.CREDIT ? Lane.COURTESY : Lane.INJECTED;
            sent = lane.endpoint.send(
                    scratch, 0, Header.SIZE + length, peer, MatchBits.CONTROL, 0, kindFlag | Flags.INJECT, context);
        } else {
            Op carrier = lane.ops.take(carrying, process);
            carrier.release();
            sent = false;
            try {
                fill(lane.staging.lend(carrier, Header.SIZE + length), head, payload, offset, length);
                sent = post(carrier, peer, Flags.NONE);
            } finally {
                if (!sent) {
                    carrier.finish();
                }
            }
        }
        if (sent) {
            state.sentSequence = following(state.sentSequence);
        }
        return sent;
    }

    static int following(int sequence) {
        return (sequence + 1) & Integer.MAX_VALUE;
    }

    void send(Header head, int process) {
        send(head, process, Op.NOTHING, 0, 0);
    }

    /** Sends a copy now or later. */
    void send(Header head, int process, MemorySegment payload, long offset, long length) {
        if (!lane.backlog.isClear(Backlog.Line.REPLIES, process) || !trySend(head, process, payload, offset, length)) {
            Op op = lane.ops.take(queued, process);
            op.release();
            op.header = head.copy();
            op.use(MemorySegment.ofArray(payload.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE)), 0, length);
            lane.backlog.submit(Backlog.Line.REPLIES, process, op);
        }
    }

    /** Sends to any peer of the address vector, in no order. The operation ends when the peer has the message. */
    Op sendConfirmed(Header head, long peer, MemorySegment payload, long offset, long length) {
        Op op = lane.ops.take(confirming, -1);
        op.bits = peer;
        head.sequence = Header.UNORDERED;
        fill(lane.staging.lend(op, Header.SIZE + length), head, payload, offset, length);
        lane.backlog.submit(Backlog.Line.CONFIRMED, (int) peer, op);
        return op;
    }

    /** The same for a bare header, from outside the lane. */
    Op signal(Header.Kind kind, long peer) {
        return lane.locked(() -> sendConfirmed(header.of(kind, 0, 0, 0), peer, Op.NOTHING, 0, 0));
    }

    private boolean retry(Op op) {
        boolean sent = trySend(requireNonNull(op.header), op.process, op.buffer, 0, op.size);
        if (sent) {
            op.finish();
        }
        return sent;
    }

    private boolean post(Op op, long peer, int flags) {
        return lane.endpoint.send(op.buffer, 0, op.size, peer, MatchBits.CONTROL, 0, kindFlag | flags, op.id);
    }

    private static void fill(MemorySegment message, Header head, MemorySegment payload, long offset, long length) {
        head.write(message);
        MemorySegment.copy(payload, offset, message, Header.SIZE, length);
    }

    private final class Carrying implements Step {
        @Override
        public boolean post(Op op) {
            throw new IllegalStateException("a carrier is never queued");
        }

        @Override
        public void completed(Op op, Completion completion) {
            lane.lose(completion.error());
            op.finish();
        }
    }
}
