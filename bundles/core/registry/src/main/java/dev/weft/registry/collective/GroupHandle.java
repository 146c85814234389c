package dev.weft.registry.collective;

import dev.weft.api.Collectives;
import dev.weft.api.FabricException;
import dev.weft.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a program holds of a group. It checks each call, and lets go of a provider that is uninstalled. */
public final class GroupHandle implements Collectives {
    private final String provider;
    private final int rank;
    private final int size;
    private final Consumer<GroupHandle> onClose;
    private volatile @Nullable Collectives driver;
    private volatile @Nullable FabricException gone;

    /** The driver for as long as tickets are out, since their transfers hold the program's buffers. */
    private @Nullable Collectives busy;

    public GroupHandle(String provider, Collectives driver, int rank, int size, Consumer<GroupHandle> onClose) {
        this.provider = provider;
        this.driver = driver;
        this.rank = rank;
        this.size = size;
        this.onClose = onClose;
    }

    public String provider() {
        return provider;
    }

    /** Any thread may call this. */
    public void revoke(FabricException cause) {
        gone = cause;
        driver = null;
        onClose.accept(this);
    }

    @Override
    public long barrier() {
        Collectives to = driver();
        return started(to, to.barrier());
    }

    @Override
    public long broadcast(MemorySegment buffer, long offset, long length, int root) {
        Collectives to = driver();
        MemorySegment checked =
                isRoot(root) ? Extents.readable(buffer, offset, length) : Extents.writable(buffer, offset, length);
        return started(to, to.broadcast(checked, offset, length, root));
    }

    @Override
    public long reduce(
            @Nullable MemorySegment in,
            long inOffset,
            @Nullable MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction,
            int root) {
        Collectives to = driver();
        MemorySegment input = isRoot(root)
                ? input(in, inOffset, out, outOffset, count, reduction)
                : Extents.readable(in, inOffset, Extents.times(count, reduction.elementSize()));
        return started(to, to.reduce(input, inOffset, rank == root ? out : null, outOffset, count, reduction, root));
    }

    @Override
    public long allreduce(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction) {
        Collectives to = driver();
        MemorySegment input = input(in, inOffset, out, outOffset, count, reduction);
        return started(to, to.allreduce(input, inOffset, out, outOffset, count, reduction));
    }

    @Override
    public long reduceScatter(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long[] counts,
            Reduction reduction) {
        Collectives to = driver();
        Extents.perRank(counts, size);
        long total = 0;
        for (int i = 0; i < size; i++) {
            total = Math.addExact(total, Extents.times(counts[i], reduction.elementSize()));
        }
        MemorySegment input =
                Extents.input(in, inOffset, total, out, outOffset, counts[rank] * reduction.elementSize());
        return started(to, to.reduceScatter(input, inOffset, out, outOffset, counts, reduction));
    }

    @Override
    public long scan(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction) {
        Collectives to = driver();
        MemorySegment input = input(in, inOffset, out, outOffset, count, reduction);
        return started(to, to.scan(input, inOffset, out, outOffset, count, reduction));
    }

    @Override
    public long exclusiveScan(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction) {
        Collectives to = driver();
        MemorySegment input = rank == 0 && in != null
                ? Extents.readable(in, inOffset, Extents.times(count, reduction.elementSize()))
                : input(in, inOffset, out, outOffset, count, reduction);
        return started(to, to.exclusiveScan(input, inOffset, out, outOffset, count, reduction));
    }

    @Override
    public long gather(
            @Nullable MemorySegment in,
            long inOffset,
            @Nullable MemorySegment out,
            long outOffset,
            long length,
            int root) {
        Collectives to = driver();
        if (isRoot(root)) {
            Extents.writable(out, outOffset, Extents.times(size, length));
        }
        if (in != null || rank != root) {
            Extents.readable(in, inOffset, length);
        }
        return started(to, to.gather(in, inOffset, rank == root ? out : null, outOffset, length, root));
    }

    @Override
    public long gather(
            @Nullable MemorySegment in,
            long inOffset,
            long inLength,
            @Nullable MemorySegment out,
            long @Nullable [] outOffsets,
            long @Nullable [] outLengths,
            int root) {
        Collectives to = driver();
        if (isRoot(root)) {
            Extents.writable(out, outOffsets, outLengths, size);
        }
        if (in != null || rank != root) {
            Extents.readable(in, inOffset, inLength);
        }
        return started(to, to.gather(in, inOffset, inLength, rank == root ? out : null, outOffsets, outLengths, root));
    }

    @Override
    public long scatter(
            @Nullable MemorySegment in,
            long inOffset,
            @Nullable MemorySegment out,
            long outOffset,
            long length,
            int root) {
        Collectives to = driver();
        if (isRoot(root)) {
            Extents.readable(in, inOffset, Extents.times(size, length));
        }
        if (out != null || rank != root) {
            Extents.writable(out, outOffset, length);
        }
        return started(to, to.scatter(rank == root ? in : null, inOffset, out, outOffset, length, root));
    }

    @Override
    public long scatter(
            @Nullable MemorySegment in,
            long @Nullable [] inOffsets,
            long @Nullable [] inLengths,
            @Nullable MemorySegment out,
            long outOffset,
            long outLength,
            int root) {
        Collectives to = driver();
        if (isRoot(root)) {
            Extents.readable(in, inOffsets, inLengths, size);
        }
        if (out != null || rank != root) {
            Extents.writable(out, outOffset, outLength);
        }
        return started(to, to.scatter(rank == root ? in : null, inOffsets, inLengths, out, outOffset, outLength, root));
    }

    @Override
    public long allgather(@Nullable MemorySegment in, long inOffset, MemorySegment out, long outOffset, long length) {
        Collectives to = driver();
        Extents.writable(out, outOffset, Extents.times(size, length));
        if (in != null) {
            Extents.readable(in, inOffset, length);
        }
        return started(to, to.allgather(in, inOffset, out, outOffset, length));
    }

    @Override
    public long allgather(
            @Nullable MemorySegment in, long inOffset, MemorySegment out, long[] outOffsets, long[] outLengths) {
        Collectives to = driver();
        Extents.writable(out, outOffsets, outLengths, size);
        if (in != null) {
            Extents.readable(in, inOffset, outLengths[rank]);
        }
        return started(to, to.allgather(in, inOffset, out, outOffsets, outLengths));
    }

    @Override
    public long alltoall(@Nullable MemorySegment in, long inOffset, MemorySegment out, long outOffset, long length) {
        Collectives to = driver();
        long total = Extents.times(size, length);
        MemorySegment input = Extents.input(in, inOffset, total, out, outOffset, total);
        return started(to, to.alltoall(input, inOffset, out, outOffset, length));
    }

    @Override
    public long alltoall(
            @Nullable MemorySegment in,
            long @Nullable [] inOffsets,
            long @Nullable [] inLengths,
            MemorySegment out,
            long[] outOffsets,
            long[] outLengths) {
        Collectives to = driver();
        Extents.writable(out, outOffsets, outLengths, size);
        if (in != null) {
            Extents.readable(in, inOffsets, inLengths, size);
        }
        return started(to, to.alltoall(in, inOffsets, inLengths, out, outOffsets, outLengths));
    }

    @Override
    public void combine(
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            long count,
            Reduction reduction) {
        long length = Extents.times(count, reduction.elementSize());
        Extents.readable(left, leftOffset, length);
        Extents.writable(right, rightOffset, length);
        driver().combine(left, leftOffset, right, rightOffset, count, reduction);
    }

    @Override
    public boolean advance() {
        return busy != null && busy.advance();
    }

    @Override
    public int outstanding() {
        return busy == null ? 0 : busy.outstanding();
    }

    @Override
    public boolean test(long ticket) {
        Collectives issuer = issuerOf(ticket);
        try {
            return issuer.test(ticket);
        } finally {
            releaseIfIdle(issuer);
        }
    }

    @Override
    public void await(long ticket) {
        Collectives issuer = issuerOf(ticket);
        try {
            issuer.await(ticket);
        } finally {
            releaseIfIdle(issuer);
        }
    }

    @Override
    public void close() {
        Collectives closing = driver;
        driver = null;
        onClose.accept(this);
        if (closing != null) {
            closing.close();
        }
    }

    private static @Nullable MemorySegment input(
            @Nullable MemorySegment in,
            long inOffset,
            @Nullable MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction) {
        long length = Extents.times(count, reduction.elementSize());
        return Extents.input(in, inOffset, length, out, outOffset, length);
    }

    private boolean isRoot(int root) {
        if (root < 0 || root >= size) {
            throw new IllegalArgumentException("the root must be from 0 to " + (size - 1) + ", not " + root);
        }
        return rank == root;
    }

    private Collectives driver() {
        Collectives current = driver;
        if (current == null) {
            FabricException cause = gone;
            throw cause == null
                    ? new IllegalStateException("the group is closed")
                    : new FabricException(cause.code(), cause.getMessage());
        }
        return current;
    }

    private long started(Collectives issuer, long ticket) {
        busy = issuer;
        return ticket;
    }

    private Collectives issuerOf(long ticket) {
        if (busy == null) {
            throw new IllegalArgumentException("no outstanding operation has the ticket " + ticket);
        }
        return busy;
    }

    private void releaseIfIdle(Collectives issuer) {
        if (issuer.outstanding() == 0) {
            busy = null;
        }
    }
}
