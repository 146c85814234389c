package dev.weft.job.core;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;

/** The pool of pack buffers. What is too long for one, or comes when all are taken, gets heap memory instead of a wait. */
final class Staging {
    static final int CELL = 16 << 10;

    private final ArrayDeque<MemorySegment> free = new ArrayDeque<>();
    private final int perChunk;
    private final int most;
    private int made;

    /** Where the bytes of a staged receive belong. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Scatter(MemorySegment buffer, long[] blocks) {}

    Staging(int perChunk, int most) {
        this.perChunk = perChunk;
        this.most = most;
    }

    /** Gives the operation a buffer until it ends. */
    MemorySegment lend(Op op, long size) {
        if (size <= CELL && free.isEmpty() && made < most) {
            int count = Math.min(perChunk, most - made);
            Arena.ofAuto()
                    .allocate((long) CELL * count, Long.BYTES)
                    .elements(MemoryLayout.sequenceLayout(CELL, ValueLayout.JAVA_BYTE))
                    .forEach(free::add);
            made += count;
        }
        op.cell = size <= CELL ? free.pollLast() : null;
        op.use(
                op.cell != null
                        ? op.cell
                        : MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(size, Long.BYTES))]),
                0,
                size);
        return op.buffer;
    }

    void gather(Op op, MemorySegment from, long[] blocks, long size) {
        MemorySegment packed = lend(op, size);
        long at = 0;
        for (int i = 0; i < blocks.length; at += blocks[i + 1], i += 2) {
            MemorySegment.copy(from, blocks[i], packed, at, blocks[i + 1]);
        }
    }

    /** Unpacks what an ending operation has received, and takes its buffer back. */
    void settle(Op op) {
        Scatter scatter = op.scatter;
        if (scatter != null) {
            op.scatter = null;
            try {
                long at = 0;
                for (int i = 0; at < op.length; at += scatter.blocks[i + 1], i += 2) {
                    MemorySegment.copy(
                            op.buffer,
                            at,
                            scatter.buffer,
                            scatter.blocks[i],
                            Math.min(scatter.blocks[i + 1], op.length - at));
                }
            } catch (RuntimeException e) {
                op.note(Failures.of(e));
            }
        }
        if (op.cell != null) {
            free.add(op.cell);
            op.cell = null;
        }
    }
}
