package dev.weft.job.core;

import dev.weft.api.BufferList;
import dev.weft.job.Messages;
import dev.weft.job.NoRoomException;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the program's sends and receives, and gives each to the lane of its context. */
final class Postman implements Messages {
    private final Lane[] lanes;
    private final Lane first;
    private final Envelopes envelopes;
    private final int retries;

    Postman(Lane[] lanes) {
        this.lanes = lanes;
        first = lanes[0];
        envelopes = first.envelopes;
        retries = first.choice.tuning().retries();
    }

    @Override
    public int largestTag() {
        return envelopes.largestTag();
    }

    @Override
    public int largestContext() {
        return envelopes.largestContext();
    }

    @Override
    public boolean inject(MemorySegment buffer, long offset, long length, int process, int context, int rank, int tag) {
        long bits = envelopes.bits(context, rank, tag);
        Lane lane = laneOf(context);
        lane.enter();
        try {
            return (lane.backlog.isEmpty() || isNext(lane, process))
                    && lane.protocol.inject(buffer, offset, length, process, bits, envelopes.data(rank));
        } finally {
            lane.exit();
        }
    }

    @Override
    public Operation send(
            MemorySegment buffer, long offset, long length, int process, int context, int rank, int tag, int mode) {
        boolean sent = (mode & SYNCHRONOUS) == 0 && inject(buffer, offset, length, process, context, rank, tag);
        long bits = envelopes.bits(context, rank, tag);
        Lane lane = laneOf(context);
        lane.enter();
        try {
            if (sent) {
                Op op = lane.ops.take(lane.ops.peek());
                op.finish();
                return op;
            }
            Failures.checkBuffer(buffer, offset, length, false);
            Op op = newSend(lane, process, bits, rank, mode);
            op.use(buffer, offset, length);
            return start(op, mode);
        } finally {
            lane.exit();
        }
    }

    @Override
    public Operation send(MemorySegment buffer, long[] blocks, int process, int context, int rank, int tag, int mode) {
        long bits = envelopes.bits(context, rank, tag);
        long size = Failures.checkBlocks(blocks, buffer.byteSize());
        Failures.checkBuffer(buffer, 0, 0, false);
        Lane lane = laneOf(context);
        return lane.locked(() -> {
            Op op = newSend(lane, process, bits, rank, mode);
            if (!usePieces(op, buffer, blocks, size)) {
                lane.staging.gather(op, buffer, blocks, size);
            }
            return start(op, mode);
        });
    }

    @Override
    public Operation receive(
            MemorySegment buffer, long offset, long length, int process, int context, int rank, int tag) {
        long bits = envelopes.wanted(context, rank, tag);
        long ignore = envelopes.ignored(rank, tag);
        Lane lane = laneOf(context);
        lane.enter();
        try {
            Op op = lane.backlog.isClear(Backlog.Line.RECEIVES, 0)
                    ? lane.protocol.receivePlainly(buffer, offset, length, process, bits, ignore)
                    : null;
            if (op == null) {
                Failures.checkBuffer(buffer, offset, length, true);
                op = newReceive(lane, process, bits, ignore);
                op.use(buffer, offset, length);
                lane.backlog.submit(Backlog.Line.RECEIVES, 0, op);
            }
            return op;
        } finally {
            lane.exit();
        }
    }

    @Override
    public Operation receive(MemorySegment buffer, long[] blocks, int process, int context, int rank, int tag) {
        long bits = envelopes.wanted(context, rank, tag);
        long size = Failures.checkBlocks(blocks, buffer.byteSize());
        Failures.checkBuffer(buffer, 0, 0, true);
        Lane lane = laneOf(context);
        return lane.locked(() -> {
            Op op = newReceive(lane, process, bits, envelopes.ignored(rank, tag));
            if (!usePieces(op, buffer, blocks, size)) {
                lane.staging.lend(op, size);
                op.scatter = new Staging.Scatter(buffer, blocks);
            }
            lane.backlog.submit(Backlog.Line.RECEIVES, 0, op);
            return op;
        });
    }

    @Override
    public @Nullable Operation probe(int process, int context, int rank, int tag) {
        return peek(process, context, rank, tag, false);
    }

    @Override
    public @Nullable Operation claim(int process, int context, int rank, int tag) {
        return peek(process, context, rank, tag, true);
    }

    @Override
    public void receiveClaimed(Operation claimed, MemorySegment buffer, long offset, long length) {
        Failures.checkBuffer(buffer, offset, length, true);
        Op op = (Op) claimed;
        op.lane.lockedRun(() -> {
            if (!op.claimed || !op.isDone()) {
                throw new IllegalArgumentException("the operation holds no claimed message");
            }
            op.activate();
            op.step = op.lane.protocol.receiving();
            op.ignore = 0;
            op.use(buffer, offset, length);
            op.lane.backlog.submit(Backlog.Line.BUFFERS, 0, op); // it has no place in the order of receives
        });
    }

    @Override
    public void cancel(Operation operation) {
        Op op = (Op) operation;
        op.lane.lockedRun(() -> {
            if (op.lane.backlog.withdraw(Backlog.Line.RECEIVES, 0, op)) {
                op.finish(Failures.cancelled());
            } else if (op.isUnderWay() && !op.claimed) {
                op.lane.protocol.cancel(op);
            }
        });
    }

    private Lane laneOf(int context) {
        return lanes.length == 1 ? first : lanes[context % lanes.length];
    }

    private static boolean isNext(Lane lane, int process) {
        lane.peers.destination(process);
        return lane.backlog.isClear(Backlog.Line.SENDS, process);
    }

    private @Nullable Op peek(int process, int context, int rank, int tag, boolean claim) {
        long bits = envelopes.wanted(context, rank, tag);
        Lane lane = laneOf(context);
        lane.enter();
        try {
            lane.peers.source(process);
            lane.poll();
            return lane.backlog.isClear(Backlog.Line.RECEIVES, 0)
                    ? lane.protocol.probe(process, bits, envelopes.ignored(rank, tag), claim)
                    : null;
        } finally {
            lane.exit();
        }
    }

    private Op newSend(Lane lane, int process, long bits, int rank, int mode) {
        lane.peers.destination(process);
        Op op = lane.ops.take(lane.protocol.sending(), process);
        op.bits = bits;
        op.data = envelopes.data(rank) | ((mode & SYNCHRONOUS) != 0 ? Envelopes.SYNCHRONOUS : 0);
        return op;
    }

    private static Op newReceive(Lane lane, int process, long bits, long ignore) {
        lane.peers.source(process);
        Op op = lane.ops.take(lane.protocol.receiving(), process);
        op.bits = bits;
        op.ignore = ignore;
        return op;
    }

    private static boolean usePieces(Op op, MemorySegment buffer, long[] blocks, long size) {
        if (!op.lane.protocol.takesPieces(blocks.length / 2)) {
            return false;
        }
        op.size = size;
        op.pieces = new BufferList(IntStream.range(0, blocks.length / 2)
                .mapToObj(i -> buffer.asSlice(blocks[2 * i], blocks[2 * i + 1]))
                .toList());
        return true;
    }

    private Op start(Op op, int mode) {
        Lane lane = op.lane;
        int process = op.process;
        if ((mode & BOUNDED) == 0 || retries <= 0) {
            lane.backlog.submit(Backlog.Line.SENDS, process, op);
            return op;
        }
        boolean posted = false;
        try {
            for (int tries = 0; !(isNext(lane, process) && Backlog.post(op)); tries++) {
                if (tries == retries) {
                    throw new NoRoomException(
                            "no room for a send to process " + process + " after " + retries + " retries");
                }
                lane.poll();
            }
            posted = true;
            return op;
        } finally {
            if (!posted) {
                op.release();
                op.finish();
            }
        }
    }
}
