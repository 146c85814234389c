package dev.weft.job.core;

import dev.weft.job.Messages;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries the program's messages in the job's own, and matches them here, for providers that have no tags. */
final class ActiveProtocol implements Protocol {
    /** With this much held unmatched at a receiver, the bytes of further messages wait at their sender. */
    private static final long MOST_HELD = 16 << 20;

    private static final long CREDIT_BATCH = 1 << 20;

    /** About what a held message costs beside its bytes. */
    private static final long OVERHEAD = 384;

    private static final OpQueue.Test RECEIVE_ACCEPTS =
            (receive, process, bits, _) -> accepts(receive.process, receive.bits, receive.ignore, process, bits);
    private static final OpQueue.Test MESSAGE_SUITS =
            (held, process, bits, ignore) -> accepts(process, bits, ignore, held.process, held.bits);

    private final Lane lane;
    private final OpQueue posted = new OpQueue();
    private final OpQueue held = new OpQueue();
    private final Map<Op, Op> claims = new HashMap<>();
    private final Step sending = this::send;
    private final Step receiving = new Receiving();

    ActiveProtocol(Lane lane) {
        this.lane = lane;
        lane.control.inbox.on(Header.Kind.SHORT, this::arrived);
        lane.control.inbox.on(Header.Kind.LONG, this::arrived);
        lane.control.inbox.on(
                Header.Kind.CREDIT, (header, process, _, _, _) -> lane.peers.state(process).heldThere -= header.length);
    }

    @Override
    public boolean inject(MemorySegment buffer, long offset, long length, int process, long bits, long data) {
        lane.peers.destination(process);
        Failures.checkBuffer(buffer, offset, length, false);
        boolean sent = isShort(length, process)
                && lane.control.trySend(
                        lane.control.header.of(Header.Kind.SHORT, bits, data, 0), process, buffer, offset, length);
        if (sent) {
            lane.peers.state(process).heldThere += length + OVERHEAD;
        }
        return sent;
    }

    @Override
    public Step sending() {
        return sending;
    }

    @Override
    public Step receiving() {
        return receiving;
    }

    @Override
    public @Nullable Op receivePlainly(
            MemorySegment buffer, long offset, long length, int process, long bits, long ignore) {
        return null;
    }

    @Override
    public @Nullable Op probe(int process, long bits, long ignore, boolean claim) {
        lane.poll();
        Op message = claim
                ? held.take(MESSAGE_SUITS, process, bits, ignore)
                : held.find(MESSAGE_SUITS, process, bits, ignore);
        if (message == null) {
            return null;
        }
        Op op = lane.ops.take(receiving, message.process);
        lane.envelopes.describe(op, message.bits, message.data);
        op.length = message.header == null ? message.size : message.header.length;
        op.claimed = claim;
        if (claim) {
            claims.put(op, message);
            lane.handshakes.reportMatch(message.process, message.bits, message.data);
        }
        op.finish();
        return op;
    }

    @Override
    public void cancel(Op op) {
        if (posted.remove(op)) {
            op.finish(Failures.cancelled());
        }
    }

    @Override
    public boolean takesPieces(int count) {
        return false;
    }

    private static boolean accepts(int wantedProcess, long wantedBits, long ignore, int process, long bits) {
        return ((wantedBits ^ bits) & ~ignore) == 0 && (wantedProcess == Messages.ANY || wantedProcess == process);
    }

    private boolean isShort(long length, int process) {
        return length <= Control.LONGEST_PAYLOAD && lane.peers.state(process).heldThere < MOST_HELD;
    }

    private boolean send(Op op) {
        if (!isShort(op.size, op.process)) {
            return lane.control.trySend(lane.handshakes.offer(op), op.process, Op.NOTHING, 0, 0);
        } else if (!inject(op.buffer, op.offset, op.size, op.process, op.bits, op.data)) {
            return false;
        } else if ((op.data & Envelopes.SYNCHRONOUS) != 0) {
            lane.handshakes.awaitMatch(op);
        } else {
            op.finish();
        }
        return true;
    }

    private void arrived(Header header, int process, MemorySegment payload, long offset, long length) {
        Header offer = header.kind == Header.Kind.LONG ? header.copy() : null;
        Op receive = posted.take(RECEIVE_ACCEPTS, process, header.bits, 0);
        if (receive != null) {
            lane.handshakes.reportMatch(process, header.bits, header.data);
            lane.envelopes.describe(receive, header.bits, header.data);
            deliver(receive, process, offer, payload, offset, length);
            return;
        }
        Op message = lane.ops.take(receiving, process);
        message.release();
        message.bits = header.bits;
        message.data = header.data;
        message.header = offer;
        MemorySegment.copy(payload, offset, lane.staging.lend(message, length), 0, length);
        held.add(message);
    }

    private void deliver(
            Op receive, int process, @Nullable Header offer, MemorySegment payload, long offset, long length) {
        receive.process = process;
        if (offer != null) {
            receive.header = offer;
            lane.handshakes.fetch(receive);
            return;
        }
        receive.length = Math.min(length, receive.size);
        try {
            MemorySegment.copy(payload, offset, receive.buffer, receive.offset, receive.length);
        } catch (RuntimeException e) {
            receive.note(Failures.of(e));
        }
        receive.finish(Failures.ifTruncated(length, receive.size));
        Peers.State state = lane.peers.state(process);
        state.freedHere += length + OVERHEAD;
        if (state.freedHere >= CREDIT_BATCH) {
            lane.control.send(
                    lane.control.header.of(Header.Kind.CREDIT, 0, 0, 0).at(0, 0, state.freedHere), process);
            state.freedHere = 0;
        }
    }

    private final class Receiving implements Step {
        @Override
        public boolean post(Op op) {
            Op message = op.claimed ? claims.remove(op) : held.take(MESSAGE_SUITS, op.process, op.bits, op.ignore);
            if (message == null) {
                posted.add(op);
                return true;
            }
            if (!op.claimed) {
                lane.handshakes.reportMatch(message.process, message.bits, message.data);
            }
            op.claimed = false;
            lane.envelopes.describe(op, message.bits, message.data);
            deliver(op, message.process, message.header, message.buffer, 0, message.size);
            message.finish();
            return true;
        }

        @Override
        public boolean isOutgoing() {
            return false;
        }
    }
}
