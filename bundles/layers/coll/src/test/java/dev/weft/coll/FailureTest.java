package dev.weft.coll;

import static dev.weft.coll.Vectors.AT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.CollectiveChannel;
import dev.weft.api.Collectives;
import dev.weft.api.Reduction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An operation that fails ends on every rank, gives nobody a wrong result, and leaves the group usable. */
class FailureTest {
    private static final Reduction SUM = new Reduction.Predefined(AtomicOperation.SUM, AtomicType.INT64);

    @ParameterizedTest
    @CsvSource({"2, 4", "7, 4", "8, 4", "2, 5000", "7, 5000"})
    void operationThatThrowsOnOneRankFailsAllThatDependOnIt(int size, int count) {
        World world = new World(size, 1);
        Vectors data = new Vectors(size, count, 1);
        RuntimeException overflow = new ArithmeticException("overflow");

        Map<Integer, RuntimeException> failures = world.attempt((group, rank) -> group.allreduce(
                null,
                0,
                data.of(rank),
                AT,
                count,
                new Reduction.Custom(8, true, (left, leftAt, right, rightAt, length) -> {
                    if (rank == 1) {
                        throw overflow;
                    }
                    group.combine(left, leftAt, right, rightAt, length, SUM);
                })));

        assertThat(failures.get(1)).isSameAs(overflow);
        long[] total = ReductionTest.Way.PREDEFINED.fold(new Vectors(size, count, 1), size, 0, count);
        assertThat(IntStream.range(0, size))
                .allMatch(rank -> failures.containsKey(rank) || Arrays.equals(data.get(rank, 0, count), total));
        world.run((group, _) -> group.barrier());
    }

    @Test
    void wrongLengthFailsThatRankAndThoseBehindIt() {
        Vectors data = new Vectors(4, 2, 1);

        Map<Integer, RuntimeException> failures =
                new World(4, 1).attempt((group, rank) -> group.broadcast(data.of(rank), AT, rank == 2 ? 16 : 8, 0));

        assertThat(failures).containsOnlyKeys(2, 3);
        assertThat(failures.get(2)).hasMessage("rank 0 gave 8 bytes to a collective where 16 were expected");
        assertThat(failures.get(3)).hasMessageContaining("may have failed there");
    }

    @Test
    void closedBufferFailsItsRankWithoutLeavingTheOthersWaiting() {
        MemorySegment closed;
        try (Arena arena = Arena.ofConfined()) {
            closed = arena.allocate(64);
        }
        Vectors data = new Vectors(5, 8, 1);

        assertThat(new World(5, 1)
                        .attempt((group, rank) ->
                                group.allgather(rank == 3 ? closed : data.of(rank), 0, data.of(rank), AT, 8)))
                .containsOnlyKeys(0, 1, 2, 3, 4)
                .extractingByKey(3)
                .isInstanceOf(IllegalStateException.class);
    }

    @Test
    void ticketIsSpentOnceItsEndHasBeenSeen() {
        Collectives alone = new World(1, 1).groups.getFirst();
        long ticket = alone.barrier();
        assertThat(alone.outstanding()).isOne();
        alone.await(ticket);

        assertThat(alone.outstanding()).isZero();
        assertThatThrownBy(() -> alone.test(ticket)).hasMessage("no outstanding operation has the ticket 0");
    }

    @Test
    void tagsAreUsedAgainButNeverWhileTheirOperationRuns() {
        World world = new World(2, 1);
        Collectives first = world.groups.getFirst();
        world.groups.forEach(Collectives::barrier);
        world.flow();
        for (int i = 0; i < CollectiveChannel.TAGS; i++) {
            world.run((group, _) -> group.barrier());
        }
        for (int i = 0; i < CollectiveChannel.TAGS; i++) {
            first.barrier();
        }

        assertThatThrownBy(first::barrier).hasMessageContaining("needs its tag");
    }

    @Test
    void shortBlocksAreRelayedInFewerMessages() {
        Vectors data = new Vectors(16, 16 * 32, 1);
        World relayed = new World(16, 1);
        World direct = new World(16, 1);

        relayed.run((group, rank) -> group.alltoall(null, 0, data.of(rank), AT, Thresholds.ALLTOALL - 1));
        direct.run((group, rank) -> group.alltoall(null, 0, data.of(rank), AT, Thresholds.ALLTOALL));

        assertThat(List.of(relayed.messages, direct.messages)).containsExactly(16L * 4, 16L * 15);
    }
}
