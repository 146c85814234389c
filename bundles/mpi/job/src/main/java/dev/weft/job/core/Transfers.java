package dev.weft.job.core;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Completion;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Limit;
import dev.weft.job.select.Feature;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Posts one-sided operations, to the provider or as messages that the target's {@link Exposures} answer. */
final class Transfers implements Step {
    /** Bounds what a target must queue in answer. */
    private static final int MOST_UNANSWERED = 64;

    private final Lane lane;
    private final boolean nativeMemory;
    private final boolean nativeAtomics;
    private final long longestNative;
    private final long longestNativeAtomic;
    private final MemorySegment operandAndCompared = MemorySegment.ofArray(new byte[2 * Long.BYTES]);

    Transfers(Lane lane) {
        this.lane = lane;
        nativeMemory = lane.choice.has(Feature.RMA);
        nativeAtomics = lane.choice.has(Feature.ATOMICS);
        longestNative = lane.choice.offer().limits().get(Limit.MESSAGE_SIZE);
        longestNativeAtomic = lane.choice.offer().limits().get(Limit.ATOMIC_SIZE) & -Long.BYTES;
        lane.control.inbox.on(Header.Kind.ANSWER, this::answered);
    }

    void start(Op op) {
        op.step = this;
        lane.backlog.submit(Backlog.Line.ACCESSES, op.process, op);
    }

    @Override
    public boolean post(Op op) {
        Transfer transfer = op.transfer();
        boolean atomic = transfer.verb == Header.Kind.ATOMIC;
        boolean direct = atomic ? nativeAtomics : nativeMemory;
        long longest = !direct ? Control.LONGEST_PAYLOAD : atomic ? longestNativeAtomic : longestNative;
        int window = transfer.results != null
                ? lane.choice.set().fetchAtomicVectors()
                : lane.choice.tuning().accessVectors();
        try {
            for (long piece; op.error == null && (piece = Math.min(longest, transfer.available())) > 0; ) {
                if (op.pending >= (direct ? window : Math.min(window, MOST_UNANSWERED))
                        || !(direct ? postDirectly(op, transfer, piece) : postAsMessage(op, transfer, piece))) {
                    return false;
                }
                transfer.advance(piece);
                op.pending++;
            }
        } catch (RuntimeException e) {
            op.note(Failures.of(e));
        }
        transfer.allPosted = true;
        if (op.pending == 0) {
            transfer.end(op);
        }
        return true;
    }

    @Override
    public void completed(Op op, Completion completion) {
        pieceEnded(op, completion.error());
    }

    private static void pieceEnded(Op op, @Nullable FabricException error) {
        op.note(error);
        if (--op.pending == 0 && op.transfer().allPosted) {
            op.transfer().end(op);
        }
    }

    private boolean postDirectly(Op op, Transfer transfer, long piece) {
        Endpoint endpoint = requireNonNull(transfer.endpoint);
        long peer = lane.peers.destination(op.process);
        long local = op.offset + transfer.moved;
        long target = transfer.target();
        long context = transfer.moved << Integer.SIZE | op.id; // each piece has its own, for the hooks' sake
        if (transfer.verb == Header.Kind.PUT) {
            return endpoint.write(
                    op.buffer, local, piece, peer, target, transfer.key, 0, Flags.DELIVERY_COMPLETE, context);
        } else if (transfer.verb == Header.Kind.GET) {
            return endpoint.read(op.buffer, local, piece, peer, target, transfer.key, context);
        }
        int count = (int) piece / transfer.type.size();
        long result = transfer.resultOffset + transfer.moved;
        if (transfer.results == null) {
            return endpoint.atomic(
                    transfer.operation,
                    transfer.type,
                    count,
                    op.buffer,
                    local,
                    peer,
                    target,
                    transfer.key,
                    Flags.DELIVERY_COMPLETE,
                    context);
        } else if (transfer.compared == null) {
            return endpoint.fetchAtomic(
                    transfer.operation,
                    transfer.type,
                    count,
                    op.buffer,
                    local,
                    transfer.results,
                    result,
                    peer,
                    target,
                    transfer.key,
                    Flags.NONE,
                    context);
        }
        return endpoint.compareAtomic(
                transfer.operation,
                transfer.type,
                count,
                op.buffer,
                local,
                transfer.compared,
                transfer.comparedOffset,
                transfer.results,
                result,
                peer,
                target,
                transfer.key,
                Flags.NONE,
                context);
    }

    private boolean postAsMessage(Op op, Transfer transfer, long piece) {
        long code = Exposures.code(transfer.operation, transfer.type, transfer.results != null);
        Header header = lane.control
                .header
                .of(transfer.verb, code, transfer.moved, op.id)
                .at(transfer.target(), transfer.key, piece);
        if (transfer.compared != null) {
            MemorySegment.copy(op.buffer, op.offset, operandAndCompared, 0, piece);
            MemorySegment.copy(transfer.compared, transfer.comparedOffset, operandAndCompared, piece, piece);
            return lane.control.trySend(header, op.process, operandAndCompared, 0, 2 * piece);
        }
        return lane.control.trySend(
                header,
                op.process,
                op.buffer,
                op.offset + transfer.moved,
                transfer.verb == Header.Kind.GET ? 0 : piece);
    }

    private void answered(Header header, int process, MemorySegment payload, long offset, long length) {
        Op op = lane.ops.named(header.ticket, process);
        if (op == null || op.step != this || op.pending == 0 || !op.transfer().covers(header.data, length)) {
            return;
        }
        Transfer transfer = op.transfer();
        try {
            if (transfer.results != null) {
                MemorySegment.copy(payload, offset, transfer.results, transfer.resultOffset + header.data, length);
            } else if (transfer.verb == Header.Kind.GET) {
                MemorySegment.copy(payload, offset, op.buffer, op.offset + header.data, length);
            }
        } catch (RuntimeException e) {
            op.note(Failures.of(e));
        }
        pieceEnded(
                op,
                header.bits == 0
                        ? null
                        : new FabricException(
                                ErrorCode.ACCESS, "process " + process + " exposes no memory with that key and range"));
    }
}
