package dev.weft.coll;

import static dev.weft.coll.Vectors.AT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Collectives;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The collectives that only move data, on both sides of each threshold. Nothing but their results may change. */
@ParameterizedClass
@ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 16, 17, 35})
class MovementTest {
    @Parameter
    int size;

    private IntStream roots() {
        return IntStream.of(0, size / 2, size - 1).distinct();
    }

    private static int[] around(long threshold) {
        int count = (int) Math.ceilDiv(threshold, Long.BYTES);
        return new int[] {0, 1, count - 1, count};
    }

    @Test
    void nobodyLeavesABarrierBeforeTheLastHasEntered() {
        for (int late = 0; late < size; late++) {
            World world = new World(size, late);
            List<Collectives> early = new ArrayList<>(world.groups);
            Collectives last = early.remove(late);
            early.forEach(Collectives::barrier);
            world.flow();
            assertThat(early).noneMatch(group -> group.test(0));
            last.barrier();
            world.flow();
            assertThat(world.groups).allMatch(group -> group.test(0));
        }
    }

    @Test
    void broadcastCopiesTheRootsData() {
        World world = new World(size, 1);
        for (int count : around(Thresholds.BROADCAST)) {
            roots().forEach(root -> {
                Vectors data = new Vectors(size, count, 1);
                Vectors expected = new Vectors(size, count, 1);
                IntStream.range(0, size).forEach(rank -> expected.set(rank, 0, data.get(root, 0, count)));
                world.run((group, rank) -> group.broadcast(
                        rank == root ? data.of(rank).asReadOnly() : data.of(rank), AT, 8L * count, root));
                data.assertEquals(expected, count + " from " + root);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void gatherAndScatterKeepTheOrderOfRanks(boolean inPlace) {
        World world = new World(size, 2);
        for (int count : around(Thresholds.GATHER)) {
            roots().forEach(root -> {
                Vectors in = new Vectors(size, count, 1);
                Vectors all = new Vectors(size, count * size, 2);
                Vectors expected = new Vectors(size, count * size, 2);
                IntStream.range(0, size)
                        .forEach(rank -> expected.set(root, (long) rank * count, in.get(rank, 0, count)));
                if (inPlace) {
                    all.set(root, (long) root * count, in.get(root, 0, count));
                }
                world.run((group, rank) -> group.gather(
                        inPlace && rank == root ? null : in.of(rank),
                        AT,
                        rank == root ? all.of(rank) : null,
                        AT,
                        8L * count,
                        root));
                all.assertEquals(expected, "gathering " + count + " at " + root);

                Vectors back = new Vectors(size, count, 3);
                Vectors dealt = new Vectors(size, count, 3);
                IntStream.range(0, size)
                        .filter(rank -> !inPlace || rank != root)
                        .forEach(rank -> dealt.set(rank, 0, in.get(rank, 0, count)));
                world.run((group, rank) -> group.scatter(
                        rank == root ? all.of(rank).asReadOnly() : null,
                        AT,
                        inPlace && rank == root ? null : back.of(rank),
                        AT,
                        8L * count,
                        root));
                back.assertEquals(dealt, "scattering " + count + " from " + root);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void allgatherGivesEveryoneEverything(boolean inPlace) {
        World world = new World(size, 3);
        for (int count : around(Math.ceilDiv(Thresholds.ALLGATHER, size))) {
            Vectors in = new Vectors(size, count, 1);
            Vectors out = new Vectors(size, count * size, 2);
            Vectors expected = new Vectors(size, count * size, 2);
            forPairs((from, to) -> expected.set(to, (long) from * count, in.get(from, 0, count)));
            if (inPlace) {
                IntStream.range(0, size).forEach(rank -> out.set(rank, (long) rank * count, in.get(rank, 0, count)));
            }
            world.run((group, rank) -> group.allgather(inPlace ? null : in.of(rank), AT, out.of(rank), AT, 8L * count));
            out.assertEquals(expected, "blocks of " + count);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void alltoallTransposes(boolean inPlace) {
        World world = new World(size, 4);
        for (int count : around(Thresholds.ALLTOALL)) {
            Vectors in = new Vectors(size, count * size, 1);
            Vectors out = new Vectors(size, count * size, inPlace ? 1 : 2);
            Vectors expected = new Vectors(size, count * size, inPlace ? 1 : 2);
            forPairs((from, to) -> expected.set(to, (long) from * count, in.get(from, (long) to * count, count)));
            world.run((group, rank) -> group.alltoall(inPlace ? null : in.of(rank), AT, out.of(rank), AT, 8L * count));
            out.assertEquals(expected, "blocks of " + count);
        }
    }

    /** The blocks lie in the reverse order of ranks, with gaps, and some are empty. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3000})
    void unevenBlocksGoWhereTheirOffsetsSay(int unit) {
        World world = new World(size, 5);
        int slot = 4 * unit;
        int root = size / 2;
        long[] offsets = IntStream.range(0, size)
                .mapToLong(rank -> AT + 8L * slot * (size - 1 - rank))
                .toArray();
        long[] lengths = IntStream.range(0, size)
                .mapToLong(rank -> 8L * unit * ((rank + 3) % 4))
                .toArray();
        Vectors in = new Vectors(size, slot, 1);
        Vectors gathered = new Vectors(size, slot * size, 2);
        Vectors everywhere = new Vectors(size, slot * size, 2);
        Vectors back = new Vectors(size, slot, 3);

        world.run(
                (group, rank) ->
                        group.gather(in.of(rank), AT, lengths[rank], gathered.of(rank), offsets, lengths, root),
                (group, rank) -> group.allgather(in.of(rank), AT, everywhere.of(rank), offsets, lengths));
        world.run((group, rank) ->
                group.scatter(gathered.of(rank), offsets, lengths, back.of(rank), AT, lengths[rank], root));

        Vectors expected = new Vectors(size, slot * size, 2);
        Vectors dealt = new Vectors(size, slot, 3);
        for (int rank = 0; rank < size; rank++) {
            expected.set(root, offsets[rank] / 8 - 1, in.get(rank, 0, lengths[rank] / 8));
            dealt.set(rank, 0, in.get(rank, 0, lengths[rank] / 8));
        }
        gathered.assertEquals(expected, "gather");
        back.assertEquals(dealt, "scatter");
        forPairs((from, to) -> expected.set(to, offsets[from] / 8 - 1, in.get(from, 0, lengths[from] / 8)));
        everywhere.assertEquals(expected, "allgather");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void unevenAlltoallTransposes(boolean inPlace) {
        long[] offsets = IntStream.range(0, size)
                .mapToLong(rank -> AT + 8L * 3 * (size - 1 - rank))
                .toArray();
        IntFunction<long[]> lengths = rank -> IntStream.range(0, size)
                .mapToLong(peer -> 8L * ((rank + peer) % 4))
                .toArray();
        Vectors in = new Vectors(size, 3 * size, 1);
        Vectors out = new Vectors(size, 3 * size, inPlace ? 1 : 2);
        Vectors expected = new Vectors(size, 3 * size, inPlace ? 1 : 2);
        forPairs((from, to) ->
                expected.set(to, offsets[from] / 8 - 1, in.get(from, offsets[to] / 8 - 1, (from + to) % 4)));

        new World(size, 6)
                .run((group, rank) -> group.alltoall(
                        inPlace ? null : in.of(rank),
                        offsets,
                        lengths.apply(rank),
                        out.of(rank),
                        offsets,
                        lengths.apply(rank)));

        out.assertEquals(expected, "alltoall");
    }

    private void forPairs(BiConsumer<Integer, Integer> action) {
        IntStream.range(0, size * size).forEach(pair -> action.accept(pair / size, pair % size));
    }
}
