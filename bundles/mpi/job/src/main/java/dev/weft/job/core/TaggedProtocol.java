package dev.weft.job.core;

import dev.weft.api.AddressVector;
import dev.weft.api.Completion;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.job.select.Feature;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Leaves matching to the provider. A message past the eager limit is an empty tagged one that takes its place in the
 * order, and a notice of the job's own that says where its bytes are.
 */
final class TaggedProtocol implements Protocol {
    private final Lane lane;
    private final Endpoint endpoint;
    private final Peers peers;
    private final Envelopes envelopes;
    private final long eagerLimit;
    private final long injectLimit;

    /** A receive need not name a process below this, since the rank is in the tag and the launcher watches for its death. */
    private final int undirected;

    private final Step sending = new Sending();
    private final Step receiving = new Receiving();
    private final Step peeking = new Peeking();
    private final List<Notice> notices = new ArrayList<>();
    private final OpQueue awaitingNotice = new OpQueue();

    private record Notice(int process, Header header) {}

    TaggedProtocol(Lane lane, int ranks) {
        this.lane = lane;
        endpoint = lane.endpoint;
        peers = lane.peers;
        envelopes = lane.envelopes;
        eagerLimit = lane.choice.eagerLimit();
        injectLimit = Math.min(eagerLimit, lane.choice.offer().limits().injectSize());
        undirected = envelopes.sourceMask() == 0 ? 0 : ranks;
        lane.control.inbox.on(Header.Kind.LONG, (header, process, _, _, _) -> noticed(process, header.copy()));
    }

    @Override
    public boolean inject(MemorySegment buffer, long offset, long length, int process, long bits, long data) {
        return length <= injectLimit
                && endpoint.send(
                        buffer,
                        offset,
                        length,
                        peers.destination(process),
                        bits,
                        data,
                        flagsFor(data) | Flags.INJECT,
                        Lane.INJECTED);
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
        Op op = lane.ops.peek();
        return eagerLimit == Long.MAX_VALUE
                        && endpoint.receive(buffer, offset, length, source(process), bits, ignore, Flags.TAGGED, op.id)
                ? lane.ops.take(op)
                : null;
    }

    void received(Op op, Completion completion) {
        envelopes.describe(op, completion.tag(), completion.data());
        op.length = completion.length();
        if (completion.data() < Envelopes.SYNCHRONOUS && completion.error() == null) {
            op.finish();
        } else {
            arrived(op, completion);
        }
    }

    @Override
    public @Nullable Op probe(int process, long bits, long ignore, boolean claim) {
        Op op = lane.ops.peek();
        int flags = Flags.TAGGED | Flags.PEEK | (claim ? Flags.CLAIM : 0);
        if (!endpoint.receive(Op.NOTHING, 0, 0, source(process), bits, ignore, flags, op.id)) {
            return null;
        }
        lane.ops.take(op).step = peeking;
        op.claimed = claim;
        try {
            while (!op.isDone()) {
                lane.poll();
            }
        } catch (RuntimeException e) {
            op.release();
            throw e;
        }
        FabricException error = op.error;
        if (error == null) {
            return op;
        }
        op.release();
        if (error.code() == ErrorCode.NO_MESSAGE) {
            return null;
        }
        throw error;
    }

    @Override
    public void cancel(Op op) {
        if (op.step == null || op.step instanceof Receiving) {
            endpoint.cancel(op.id);
        }
    }

    @Override
    public boolean takesPieces(int count) {
        Limits limits = lane.choice.offer().limits();
        return lane.choice.has(Feature.PT2PT_NOPACK)
                && eagerLimit == Long.MAX_VALUE
                && count > 0
                && count <= Math.min(limits.get(Limit.TRANSMIT_VECTORS), limits.get(Limit.RECEIVE_VECTORS));
    }

    private static int flagsFor(long data) {
        return data == 0 ? Flags.TAGGED : Flags.TAGGED | Flags.DATA;
    }

    private long source(int process) {
        return process >= 0 && process < undirected ? AddressVector.ANY : peers.source(process);
    }

    /** A message has matched a receive or a peek, or the operation has failed. */
    private void arrived(Op op, Completion completion) {
        op.process = peers.process(completion.peer());
        op.bits = completion.tag();
        boolean takes = op.step instanceof Peeking ? op.claimed : !op.claimed;
        if (takes) {
            lane.handshakes.reportMatch(op.process, op.bits, completion.data());
        }
        if (!(op.step instanceof Peeking)) {
            op.claimed = false;
        }
        if ((completion.data() & Envelopes.LONG) == 0 || completion.error() != null || op.step == null) {
            op.finish(completion.error());
        } else if (!takes && !(op.step instanceof Peeking)) {
            lane.handshakes.fetch(op); // its notice came with the claim
        } else if (!useNotice(op)) {
            awaitingNotice.add(op);
        }
    }

    private void noticed(int process, Header header) {
        notices.add(new Notice(process, header));
        for (Op op;
                (op = awaitingNotice.find(Handshakes.SAME_ENVELOPE, process, header.bits, 0)) != null
                        && hasNotice(op); ) {
            awaitingNotice.remove(op);
            useNotice(op);
        }
    }

    private boolean hasNotice(Op op) {
        return noticeOf(op) >= 0;
    }

    private int noticeOf(Op op) {
        for (int i = 0; i < notices.size(); i++) {
            if (notices.get(i).process == op.process && notices.get(i).header.bits == op.bits) {
                return i;
            }
        }
        return -1;
    }

    private boolean useNotice(Op op) {
        int index = noticeOf(op);
        if (index < 0) {
            return false;
        }
        op.header = (op.step instanceof Peeking && !op.claimed ? notices.get(index) : notices.remove(index)).header;
        if (op.step instanceof Peeking) {
            op.length = op.header.length;
            op.finish();
        } else {
            lane.handshakes.fetch(op);
        }
        return true;
    }

    private final class Sending implements Step {
        @Override
        public boolean post(Op op) {
            if (op.size > eagerLimit) {
                Header notice = lane.handshakes.offer(op);
                boolean sent = inject(Op.NOTHING, 0, 0, op.process, op.bits, notice.data);
                if (sent) {
                    lane.control.send(notice, op.process);
                }
                return sent;
            }
            long peer = peers.destination(op.process);
            boolean sent = op.pieces != null
                    ? endpoint.send(op.pieces, peer, op.bits, op.data, flagsFor(op.data), op.id)
                    : endpoint.send(op.buffer, op.offset, op.size, peer, op.bits, op.data, flagsFor(op.data), op.id);
            if (sent) {
                op.pending = 1;
                if ((op.data & Envelopes.SYNCHRONOUS) != 0) {
                    lane.handshakes.awaitMatch(op);
                }
            }
            return sent;
        }

        @Override
        public void completed(Op op, Completion completion) {
            lane.handshakes.advance(op, completion.error());
        }
    }

    private class Receiving implements Step {
        @Override
        public boolean post(Op op) {
            return op.pieces != null
                    ? endpoint.receive(op.pieces, source(op.process), op.bits, op.ignore, Flags.TAGGED, op.id)
                    : endpoint.receive(
                            op.buffer,
                            op.offset,
                            op.size,
                            source(op.process),
                            op.bits,
                            op.ignore,
                            Flags.TAGGED | (op.claimed ? Flags.CLAIM : 0),
                            op.id);
        }

        @Override
        public void completed(Op op, Completion completion) {
            envelopes.describe(op, completion.tag(), completion.data());
            op.length = op.step instanceof Peeking ? completion.messageLength() : completion.length();
            arrived(op, completion);
        }

        @Override
        public boolean isOutgoing() {
            return false;
        }
    }

    private final class Peeking extends Receiving {}
}
