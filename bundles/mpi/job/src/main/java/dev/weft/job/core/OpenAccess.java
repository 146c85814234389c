package dev.weft.job.core;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Endpoint;
import dev.weft.api.FabricException;
import dev.weft.job.Access;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import dev.weft.job.select.Feature;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks and counts the one-sided operations of one window. They all run on the first lane. */
final class OpenAccess implements Access {
    private final Lane lane;
    private final Outlets outlets;
    private final Endpoint endpoint;
    private final Waiter waiter;
    private final int progressInterval;
    private final Consumer<Op> ended = this::ended;
    private int[] outstanding = {};
    private int total;
    private int sinceProgress;
    private @Nullable FabricException error;
    private boolean closed;

    OpenAccess(Lane lane, Outlets outlets, Waiter waiter) {
        this.lane = lane;
        this.outlets = outlets;
        this.waiter = waiter;
        endpoint = lane.locked(outlets::take);
        progressInterval = lane.choice.has(Feature.DATA_AUTO_PROGRESS)
                ? -1
                : lane.choice.tuning().accessProgressInterval();
    }

    @Override
    public Operation put(MemorySegment buffer, long offset, long length, int process, long address, long key) {
        return copy(Header.Kind.PUT, buffer, offset, null, length, process, address, key);
    }

    @Override
    public Operation put(MemorySegment buffer, long offset, long[] blocks, int process, long address, long key) {
        return copy(Header.Kind.PUT, buffer, offset, blocks, lengthOf(blocks, 1), process, address, key);
    }

    @Override
    public Operation get(MemorySegment buffer, long offset, long length, int process, long address, long key) {
        return copy(Header.Kind.GET, buffer, offset, null, length, process, address, key);
    }

    @Override
    public Operation get(MemorySegment buffer, long offset, long[] blocks, int process, long address, long key) {
        return copy(Header.Kind.GET, buffer, offset, blocks, lengthOf(blocks, 1), process, address, key);
    }

    @Override
    public Operation atomic(
            AtomicOperation operation,
            AtomicType type,
            long count,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            int process,
            long address,
            long key) {
        return update(
                operation,
                type,
                null,
                Math.multiplyExact(count, type.size()),
                operands,
                operandOffset,
                null,
                0,
                results,
                resultOffset,
                process,
                address,
                key);
    }

    @Override
    public Operation atomic(
            AtomicOperation operation,
            AtomicType type,
            long[] blocks,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            int process,
            long address,
            long key) {
        return update(
                operation,
                type,
                blocks,
                lengthOf(blocks, type.size()),
                operands,
                operandOffset,
                null,
                0,
                results,
                resultOffset,
                process,
                address,
                key);
    }

    @Override
    public Operation compareAndSwap(
            AtomicType type,
            MemorySegment operand,
            long operandOffset,
            MemorySegment compared,
            long comparedOffset,
            MemorySegment result,
            long resultOffset,
            int process,
            long address,
            long key) {
        Failures.checkBuffer(compared, comparedOffset, type.size(), false);
        return update(
                AtomicOperation.SWAP_IF_EQUAL,
                type,
                null,
                type.size(),
                operand,
                operandOffset,
                compared,
                comparedOffset,
                result,
                resultOffset,
                process,
                address,
                key);
    }

    @Override
    public int outstanding(int process) {
        lane.enter();
        try {
            return process == Messages.ANY ? total : process < outstanding.length ? outstanding[process] : 0;
        } finally {
            lane.exit();
        }
    }

    @Override
    public @Nullable FabricException takeError() {
        lane.enter();
        FabricException first = error;
        error = null;
        lane.exit();
        return first;
    }

    @Override
    public void close() {
        waiter.until(() -> outstanding(Messages.ANY) == 0);
        lane.lockedRun(() -> {
            if (!closed) {
                closed = true;
                outlets.giveBack(endpoint);
            }
        });
    }

    private static long lengthOf(long[] blocks, int unit) {
        long length = 0;
        for (int i = 0; i < blocks.length; i += 2) {
            if (i + 1 == blocks.length || blocks[i + 1] < 0 || blocks[i + 1] % unit != 0) {
                throw new IllegalArgumentException("block " + i / 2 + " has no length that is a multiple of " + unit);
            }
            length = Math.addExact(length, blocks[i + 1]);
        }
        return length;
    }

    private Op copy(
            Header.Kind verb,
            MemorySegment buffer,
            long offset,
            long @Nullable [] blocks,
            long length,
            int process,
            long address,
            long key) {
        Failures.checkBuffer(buffer, offset, length, verb == Header.Kind.GET);
        lane.enter();
        try {
            Op op = begin(process);
            op.use(buffer, offset, length);
            op.transfer().begin(verb, endpoint, address, key, blocks, length, ended);
            return start(op);
        } finally {
            lane.exit();
        }
    }

    private Op update(
            AtomicOperation operation,
            AtomicType type,
            long @Nullable [] blocks,
            long length,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment compared,
            long comparedOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            int process,
            long address,
            long key) {
        boolean onlyReads = operation == AtomicOperation.READ;
        if (!operation.suits(type) || operation.compares() != (compared != null) || (onlyReads && results == null)) {
            throw new IllegalArgumentException("this call cannot apply " + operation + " to " + type
                    + (results == null ? " without results" : ""));
        }
        if (results != null) {
            Failures.checkBuffer(results, resultOffset, length, true);
        }
        MemorySegment source = onlyReads ? requireNonNull(results) : operands;
        long sourceOffset = onlyReads ? resultOffset : operandOffset;
        Failures.checkBuffer(source, sourceOffset, length, false);
        lane.enter();
        try {
            Op op = begin(process);
            op.use(source, sourceOffset, length);
            Transfer transfer = op.transfer();
            transfer.begin(Header.Kind.ATOMIC, endpoint, address, key, blocks, length, ended);
            transfer.operation = operation;
            transfer.type = type;
            transfer.results = results;
            transfer.resultOffset = resultOffset;
            transfer.compared = compared;
            transfer.comparedOffset = comparedOffset;
            return start(op);
        } finally {
            lane.exit();
        }
    }

    private Op begin(int process) {
        if (closed) {
            throw new IllegalStateException("the access is closed");
        }
        lane.peers.destination(process);
        if (progressInterval >= 0 && ++sinceProgress >= progressInterval) {
            sinceProgress = 0;
            lane.poll();
        }
        if (process >= outstanding.length) {
            outstanding = Arrays.copyOf(outstanding, 2 * process + 1);
        }
        outstanding[process]++;
        total++;
        return lane.ops.take(lane.transfers, process);
    }

    private Op start(Op op) {
        op.length = op.size;
        lane.transfers.start(op);
        return op;
    }

    private void ended(Op op) {
        outstanding[op.process]--;
        total--;
        if (error == null) {
            error = op.error;
        }
    }
}
