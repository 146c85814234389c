package dev.weft.coll;

import static dev.weft.coll.Vectors.AT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The reducing collectives, on both sides of their threshold, against a fold in the order of ranks. */
@ParameterizedClass
@ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 16, 17, 35})
class ReductionTest {
    private static final int LONG_COUNT = (int) Thresholds.REDUCTION / Long.BYTES;
    private static final int[] COUNTS = {0, 1, LONG_COUNT - 1, LONG_COUNT};

    @Parameter
    int size;

    enum Way {
        PREDEFINED,
        CUSTOM,
        /** Composes maps of the form {@code a x + b}, which does not commute. */
        ORDERED;

        long apply(long left, long right) {
            if (this != ORDERED) {
                return left + right;
            }
            int factor = (int) (right >> 32) | 1;
            return ((((left >> 32) | 1) * factor) << 32) | Integer.toUnsignedLong((int) left * factor + (int) right);
        }

        Reduction reduction() {
            if (this == PREDEFINED) {
                return new Reduction.Predefined(AtomicOperation.SUM, AtomicType.INT64);
            }
            return new Reduction.Custom(Long.BYTES, this == CUSTOM, (left, leftAt, right, rightAt, count) -> {
                for (long i = 0; i < 8 * count; i += 8) {
                    right.set(
                            JAVA_LONG_UNALIGNED,
                            rightAt + i,
                            apply(
                                    left.get(JAVA_LONG_UNALIGNED, leftAt + i),
                                    right.get(JAVA_LONG_UNALIGNED, rightAt + i)));
                }
            });
        }

        long[] fold(Vectors in, int ranks, long from, long count) {
            long[] result = in.get(0, from, count);
            for (int rank = 1; rank < ranks; rank++) {
                long[] next = in.get(rank, from, count);
                Arrays.setAll(result, i -> apply(result[i], next[i]));
            }
            return result;
        }
    }

    /** One run's buffers. In place, the result starts as the input. */
    private final class Case {
        final Way way;
        final int count;
        final boolean inPlace;
        final Vectors in;
        final Vectors out;
        final Vectors expected;

        Case(Way way, int count, boolean inPlace) {
            this.way = way;
            this.count = count;
            this.inPlace = inPlace;
            in = new Vectors(size, count, 1);
            out = new Vectors(size, count, inPlace ? 1 : 2);
            expected = new Vectors(size, count, inPlace ? 1 : 2);
        }

        @Nullable
        MemorySegment input(int rank) {
            return inPlace ? null : in.of(rank).asReadOnly();
        }

        void check() {
            out.assertEquals(expected, count + (inPlace ? " in place" : ""));
        }
    }

    private void forCases(Way way, BiConsumer<World, Case> test) {
        World world = new World(size, 1);
        for (int count : COUNTS) {
            test.accept(world, new Case(way, count, false));
            test.accept(world, new Case(way, count, true));
        }
    }

    @ParameterizedTest
    @EnumSource
    void reduceLeavesTheResultAtTheRoot(Way way) {
        IntStream.of(0, size / 2)
                .forEach(root -> forCases(way, (world, each) -> {
                    each.expected.set(root, 0, way.fold(each.in, size, 0, each.count));
                    world.run((group, rank) -> group.reduce(
                            rank == root ? each.input(rank) : each.in.of(rank).asReadOnly(),
                            AT,
                            rank == root ? each.out.of(rank) : null,
                            AT,
                            each.count,
                            way.reduction(),
                            root));
                    each.check();
                }));
    }

    @ParameterizedTest
    @EnumSource
    void allreduceGivesItToAll(Way way) {
        forCases(way, (world, each) -> {
            long[] total = way.fold(each.in, size, 0, each.count);
            IntStream.range(0, size).forEach(rank -> each.expected.set(rank, 0, total));
            world.run((group, rank) ->
                    group.allreduce(each.input(rank), AT, each.out.of(rank), AT, each.count, way.reduction()));
            each.check();
        });
    }

    @ParameterizedTest
    @EnumSource
    void reduceScatterGivesEachItsShare(Way way) {
        forCases(way, (world, each) -> {
            long[] ends = LongStream.concat(
                            new Random(size).longs(size - 1, 0, each.count + 1), LongStream.of(0, each.count))
                    .sorted()
                    .toArray();
            long[] counts = IntStream.range(0, size)
                    .mapToLong(rank -> ends[rank + 1] - ends[rank])
                    .toArray();
            world.run((group, rank) ->
                    group.reduceScatter(each.input(rank), AT, each.out.of(rank), AT, counts, way.reduction()));
            for (int rank = 0; rank < size; rank++) {
                if (each.inPlace) { // what lies behind the result is then undefined
                    each.expected.set(rank, 0, each.out.get(rank, 0, each.count));
                }
                each.expected.set(rank, 0, way.fold(each.in, size, ends[rank], counts[rank]));
            }
            each.check();
        });
    }

    @ParameterizedTest
    @EnumSource
    void scansFoldTheRanksSoFar(Way way) {
        forCases(way, (world, each) -> {
            Case before = new Case(each.way, each.count, each.inPlace);
            for (int rank = 0; rank < size; rank++) {
                each.expected.set(rank, 0, way.fold(each.in, rank + 1, 0, each.count));
                if (rank > 0) {
                    before.expected.set(rank, 0, each.expected.get(rank - 1, 0, each.count));
                }
            }
            world.run(
                    (group, rank) ->
                            group.scan(each.input(rank), AT, each.out.of(rank), AT, each.count, way.reduction()),
                    (group, rank) -> group.exclusiveScan(
                            before.input(rank), AT, before.out.of(rank), AT, each.count, way.reduction()));
            each.check();
            before.check();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {100, LONG_COUNT})
    void floatingSumsHaveTheSameBitsOnEveryRankAndInEveryRun(int count) {
        Reduction sum = new Reduction.Predefined(AtomicOperation.SUM, AtomicType.DOUBLE);
        List<double[]> results = new ArrayList<>();
        for (int run = 0; run < 4; run++) {
            boolean inPlace = run % 2 == 0;
            new World(size, run).run((group, rank) -> {
                double[] mine =
                        new Random(rank).doubles(count, -20, 20).map(Math::sinh).toArray();
                results.add(mine.clone());
                return group.allreduce(
                        inPlace ? null : MemorySegment.ofArray(mine),
                        0,
                        MemorySegment.ofArray(results.getLast()),
                        0,
                        count,
                        sum);
            });
        }

        assertThat(results).allMatch(each -> Arrays.equals(each, results.getFirst()));
    }
}
