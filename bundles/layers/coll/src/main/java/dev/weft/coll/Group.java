package dev.weft.coll;

import static dev.weft.coll.Plan.IN;
import static dev.weft.coll.Plan.OUT;

import dev.weft.api.CollectiveChannel;
import dev.weft.api.Collectives;
import dev.weft.api.Reduction;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Picks each operation's algorithm, from what all ranks know alike. */
final class Group<T> implements Collectives {
    private final int rank;
    private final int size;
    private final Runs<T> runs;
    private final Blocks sources;
    private final Blocks targets;

    Group(CollectiveChannel<T> channel) {
        rank = channel.rank();
        size = channel.size();
        runs = new Runs<>(channel);
        sources = new Blocks(size);
        targets = new Blocks(size);
    }

    @Override
    public long barrier() {
        Run<T> run = runs.prepare();
        Doubling.barrier(run.plan);
        return runs.start(run, null, null, null);
    }

    @Override
    public long broadcast(MemorySegment buffer, long offset, long length, int root) {
        Run<T> run = runs.prepare();
        Plan plan = run.plan;
        if (length < Thresholds.BROADCAST || size <= 2) {
            Trees.broadcast(plan, OUT + offset, length, root);
        } else if (rank == root) {
            Direct.deal(plan, targets.share(OUT + offset, length, 1));
            Direct.feedRing(plan, targets);
        } else {
            targets.share(OUT + offset, length, 1);
            plan.receive(targets.places[rank], targets.lengths[rank], root);
            plan.settle();
            Direct.allgather(plan, targets, plan.ahead(1) != root);
        }
        return runs.start(run, null, buffer, null);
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
        Run<T> run = runs.prepare();
        Plan plan = run.plan;
        long length = count * reduction.elementSize();
        long input = input(in, inOffset, OUT + outOffset);
        if (isLong(length, reduction)) {
            sources.share(input, count, reduction.elementSize());
            if (rank == root) {
                Direct.reduceScatter(plan, sources, targets.pack(OUT + outOffset, sources.lengths, 1).places[rank]);
                Direct.collect(plan, targets);
            } else {
                long share = plan.reserve(sources.lengths[rank]);
                Direct.reduceScatter(plan, sources, share);
                plan.send(share, sources.lengths[rank], root);
            }
        } else if (reduction.commutes() || root == 0) {
            Trees.reduce(plan, input, OUT + outOffset, length, root);
        } else { // only a tree from rank 0 keeps the order of ranks
            long total = plan.reserve(rank == 0 ? length : 0);
            Trees.reduce(plan, input, total, length, 0);
            plan.settle();
            if (rank == 0) {
                plan.send(total, length, root);
            } else if (rank == root) {
                plan.receive(OUT + outOffset, length, 0);
            }
        }
        return runs.start(run, in, out, reduction);
    }

    @Override
    public long allreduce(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction) {
        Run<T> run = runs.prepare();
        long length = count * reduction.elementSize();
        long input = input(in, inOffset, OUT + outOffset);
        if (isLong(length, reduction)) {
            sources.share(input, count, reduction.elementSize());
            Direct.reduceScatter(run.plan, sources, targets.pack(OUT + outOffset, sources.lengths, 1).places[rank]);
            Direct.allgather(run.plan, targets, true);
        } else {
            Doubling.allreduce(run.plan, input, OUT + outOffset, length);
        }
        return runs.start(run, in, out, reduction);
    }

    @Override
    public long reduceScatter(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long[] counts,
            Reduction reduction) {
        Run<T> run = runs.prepare();
        Plan plan = run.plan;
        long input = input(in, inOffset, OUT + outOffset);
        long length = sources.pack(input, counts, reduction.elementSize()).total();
        long share;
        if (isLong(length, reduction)) {
            share = in == null ? sources.places[rank] : OUT + outOffset;
            Direct.reduceScatter(plan, sources, share);
        } else {
            long total = plan.reserve(length);
            Doubling.allreduce(plan, input, total, length);
            plan.settle();
            share = total + (sources.places[rank] - input);
        }
        plan.copy(share, OUT + outOffset, sources.lengths[rank]);
        return runs.start(run, in, out, reduction);
    }

    @Override
    public long scan(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction) {
        Run<T> run = runs.prepare();
        Doubling.scan(
                run.plan, input(in, inOffset, OUT + outOffset), OUT + outOffset, count * reduction.elementSize(), true);
        return runs.start(run, in, out, reduction);
    }

    @Override
    public long exclusiveScan(
            @Nullable MemorySegment in,
            long inOffset,
            MemorySegment out,
            long outOffset,
            long count,
            Reduction reduction) {
        Run<T> run = runs.prepare();
        Doubling.scan(
                run.plan,
                input(in, inOffset, OUT + outOffset),
                OUT + outOffset,
                count * reduction.elementSize(),
                false);
        return runs.start(run, in, out, reduction);
    }

    @Override
    public long gather(
            @Nullable MemorySegment in,
            long inOffset,
            @Nullable MemorySegment out,
            long outOffset,
            long length,
            int root) {
        Run<T> run = runs.prepare();
        long mine = input(in, inOffset, OUT + outOffset + rank * length);
        if (relays(length, Thresholds.GATHER)) {
            Trees.gather(run.plan, mine, OUT + outOffset, length, root);
        } else if (rank == root) {
            Direct.collect(run.plan, targets.even(OUT + outOffset, length));
            run.plan.copy(mine, targets.places[rank], length);
        } else {
            run.plan.send(mine, length, root);
        }
        return runs.start(run, in, out, null);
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
        Run<T> run = runs.prepare();
        if (rank == root) {
            Direct.collect(run.plan, targets.at(OUT, outOffsets, outLengths));
            if (in != null) {
                keep(run, IN + inOffset, inLength, targets.places[rank], targets.lengths[rank]);
            }
        } else {
            run.plan.send(IN + inOffset, inLength, root);
        }
        return runs.start(run, in, out, null);
    }

    @Override
    public long scatter(
            @Nullable MemorySegment in,
            long inOffset,
            @Nullable MemorySegment out,
            long outOffset,
            long length,
            int root) {
        Run<T> run = runs.prepare();
        long mine = out == null ? IN + inOffset + rank * length : OUT + outOffset;
        if (relays(length, Thresholds.GATHER)) {
            Trees.scatter(run.plan, IN + inOffset, mine, length, root);
        } else if (rank == root) {
            Direct.deal(run.plan, sources.even(IN + inOffset, length));
            run.plan.copy(sources.places[rank], mine, length);
        } else {
            run.plan.receive(mine, length, root);
        }
        return runs.start(run, in, out, null);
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
        Run<T> run = runs.prepare();
        if (rank == root) {
            Direct.deal(run.plan, sources.at(IN, inOffsets, inLengths));
            if (out != null) {
                keep(run, sources.places[rank], sources.lengths[rank], OUT + outOffset, outLength);
            }
        } else {
            run.plan.receive(OUT + outOffset, outLength, root);
        }
        return runs.start(run, in, out, null);
    }

    @Override
    public long allgather(@Nullable MemorySegment in, long inOffset, MemorySegment out, long outOffset, long length) {
        return allgather(in, inOffset, out, targets.even(OUT + outOffset, length));
    }

    @Override
    public long allgather(
            @Nullable MemorySegment in, long inOffset, MemorySegment out, long[] outOffsets, long[] outLengths) {
        return allgather(in, inOffset, out, targets.at(OUT, outOffsets, outLengths));
    }

    private long allgather(@Nullable MemorySegment in, long inOffset, MemorySegment out, Blocks all) {
        Run<T> run = runs.prepare();
        run.plan.copy(input(in, inOffset, all.places[rank]), all.places[rank], all.lengths[rank]);
        if (all.total() < Thresholds.ALLGATHER && size > 3) { // with fewer ranks the ring takes no more rounds
            Doubling.allgather(run.plan, all);
        } else {
            Direct.allgather(run.plan, all, true);
        }
        return runs.start(run, in, out, null);
    }

    @Override
    public long alltoall(@Nullable MemorySegment in, long inOffset, MemorySegment out, long outOffset, long length) {
        if (!relays(length, Thresholds.ALLTOALL)) {
            return alltoall(
                    in,
                    in == null ? null : sources.even(IN + inOffset, length),
                    out,
                    targets.even(OUT + outOffset, length));
        }
        Run<T> run = runs.prepare();
        Doubling.alltoall(run.plan, input(in, inOffset, OUT + outOffset), OUT + outOffset, length);
        return runs.start(run, in, out, null);
    }

    @Override
    public long alltoall(
            @Nullable MemorySegment in,
            long @Nullable [] inOffsets,
            long @Nullable [] inLengths,
            MemorySegment out,
            long[] outOffsets,
            long[] outLengths) {
        return alltoall(
                in,
                in == null ? null : sources.at(IN, inOffsets, inLengths),
                out,
                targets.at(OUT, outOffsets, outLengths));
    }

    private long alltoall(@Nullable MemorySegment in, @Nullable Blocks from, MemorySegment out, Blocks to) {
        Run<T> run = runs.prepare();
        if (from == null) {
            sources.pack(run.plan.reserve(to.total()), to.lengths, 1);
            for (int i = 0; i < size; i++) {
                run.plan.copy(to.places[i], sources.places[i], to.lengths[i]);
            }
            Direct.alltoall(run.plan, sources, to);
        } else {
            Direct.alltoall(run.plan, from, to);
            keep(run, from.places[rank], from.lengths[rank], to.places[rank], to.lengths[rank]);
        }
        return runs.start(run, in, out, null);
    }

    @Override
    public void combine(
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            long count,
            Reduction reduction) {
        switch (reduction) {
            case Reduction.Predefined known ->
                Arithmetic.combine(
                        known, left, leftOffset, right, rightOffset, right, rightOffset, count * known.elementSize());
            case Reduction.Custom custom -> custom.combiner().combine(left, leftOffset, right, rightOffset, count);
        }
    }

    @Override
    public boolean advance() {
        return runs.advance();
    }

    @Override
    public int outstanding() {
        return runs.count();
    }

    @Override
    public boolean test(long ticket) {
        return runs.test(ticket);
    }

    @Override
    public void await(long ticket) {
        runs.await(ticket);
    }

    /** The collector frees the scratch memory, which an outstanding transfer may still be using. */
    @Override
    public void close() {}

    /** Moves the block that a rank gives to itself. */
    private void keep(Run<T> run, long from, long length, long to, long expected) {
        if (length != expected) {
            run.fail(Run.wrongLength(rank, length, expected));
        }
        run.plan.copy(from, to, length);
    }

    private boolean relays(long length, long threshold) {
        return length < threshold && size >= Thresholds.RELAYING_RANKS;
    }

    private static boolean isLong(long length, Reduction reduction) {
        return length >= Thresholds.REDUCTION && reduction.commutes();
    }

    private static long input(@Nullable MemorySegment in, long offset, long inPlace) {
        return in == null ? inPlace : IN + offset;
    }
}
