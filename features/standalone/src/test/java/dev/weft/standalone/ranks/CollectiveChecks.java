package dev.weft.standalone.ranks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

public final class CollectiveChecks extends Ranks {
    /** Joins decimal digits, which does not commute. An item is a number and the power of ten above it, with a gap between. */
    static final Op JOIN = new Op(
            new UserFunction() {
                @Override
                public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
                    int[] left = (int[]) inVec, right = (int[]) inOutVec;
                    for (int i = 0; i < 3 * count; i += 3) {
                        right[i] += left[i] * right[i + 2];
                        right[i + 2] *= left[i + 2];
                    }
                }
            },
            false);

    private final int last = size - 1;

    /** Rank i has i + 1 items, and the shares lie in falling order of rank. */
    private final int[] counts = ints(size, i -> i + 1);

    private final int[] displs = ints(size, i -> (size * (size + 1) - (i + 1) * (i + 2)) / 2);
    private final int[] shares = IntStream.range(0, size)
            .map(i -> last - i)
            .flatMap(i -> IntStream.of(ints(i + 1, _ -> i)))
            .toArray();

    CollectiveChecks() throws MPIException {}

    public void rootedCollectivesConvertBetweenLayouts() throws MPIException {
        for (int root = 0; root < size; root++) {
            int[] two = rank == root ? new int[] {root, 9} : blank(4), all = blank(2 * size), one = blank(1);
            WORLD.bcast(two, 2, rank == root ? MPI.INT : spaced(), root);
            assertThat(two).isEqualTo(rank == root ? new int[] {root, 9} : spread(root, 9));

            WORLD.iGather(new int[] {rank}, 1, MPI.INT, rank == root ? all : null, 1, spaced(), root)
                    .waitFor();
            assertThat(all).isEqualTo(rank == root ? spread(ints(size, i -> i)) : blank(2 * size));
            WORLD.scatter(all, 1, spaced(), one, 1, MPI.INT, root);
            assertThat(one).containsExactly(rank);
        }
    }

    public void unequalSharesGoWhereTheirDisplacementsSay() throws MPIException {
        for (boolean plain : new boolean[] {true, false}) {
            Datatype type = plain ? MPI.INT : spaced();
            int[] expected = plain ? shares : spread(shares),
                    own = ints(rank + 1, _ -> rank),
                    all = blank(expected.length),
                    back = blank(rank + 1);
            WORLD.gatherv(own, own.length, MPI.INT, all, counts, displs, type, last);
            assertThat(all).isEqualTo(rank == last ? expected : blank(all.length));
            WORLD.scatterv(all, counts, displs, type, back, back.length, MPI.INT, last);
            assertThat(back).isEqualTo(own);
            WORLD.iAllGatherv(own, own.length, MPI.INT, all, counts, displs, type)
                    .waitFor();
            assertThat(all).isEqualTo(expected);

            all = blank(expected.length);
            WORLD.allToAllv(own, ints(size, _ -> own.length), new int[size], MPI.INT, all, counts, displs, type);
            assertThat(all).isEqualTo(expected);
        }
    }

    public void inPlaceFormsKeepTheOwnShare() throws MPIException {
        int[] all = spread(ints(size, i -> i == rank ? rank : -1));
        WORLD.gather(rank == last ? all : MPI.slice(all, 2 * rank), 1, spaced(), last);
        assertThat(all).isEqualTo(spread(ints(size, i -> i == rank || rank == last ? i : -1)));
        WORLD.allGather(all, 1, spaced());
        assertThat(all).isEqualTo(spread(ints(size, i -> i)));
        WORLD.scatter(all, 1, spaced(), 0);
        assertThat(all[0]).isEqualTo(rank);

        int[] varied =
                IntStream.of(shares).map(owner -> owner == rank ? owner : -1).toArray();
        WORLD.allGatherv(varied, counts, displs, MPI.INT);
        assertThat(varied).isEqualTo(shares);
    }

    public void allToAllTransposesEvenWithinOneBuffer() throws MPIException {
        int[] data = ints(size, i -> 10 * rank + i), back = blank(2 * size);
        WORLD.allToAll(data, 1, MPI.INT, data, 1, MPI.INT);
        assertThat(data).isEqualTo(ints(size, i -> 10 * i + rank));
        Datatype[] types = Collections.nCopies(size, MPI.INT).toArray(Datatype[]::new);
        int[] ones = ints(size, _ -> 1);
        WORLD.allToAllw(data, ones, ints(size, i -> 4 * i), types, back, ones, ints(size, i -> 8 * i), types);
        assertThat(back).isEqualTo(spread(ints(size, i -> 10 * rank + i)));
    }

    public void predefinedOperationsCompute() throws MPIException {
        Map<Op, IntBinaryOperator> operations = Map.of(
                MPI.SUM,
                Integer::sum,
                MPI.PROD,
                (a, b) -> a * b,
                MPI.MAX,
                Math::max,
                MPI.MIN,
                Math::min,
                MPI.BAND,
                (a, b) -> a & b,
                MPI.BOR,
                (a, b) -> a | b,
                MPI.BXOR,
                (a, b) -> a ^ b);
        for (Op op : List.of(MPI.SUM, MPI.PROD, MPI.MAX, MPI.MIN, MPI.BAND, MPI.BOR, MPI.BXOR)) {
            int[] values = ints(50_000, i -> i - 3 * rank);
            WORLD.allReduce(values, values.length, MPI.INT, op);
            assertThat(values)
                    .isEqualTo(ints(
                            values.length,
                            i -> IntStream.range(0, size)
                                    .map(r -> i - 3 * r)
                                    .reduce(operations.get(op))
                                    .orElseThrow()));
        }
        boolean[] flags = {rank == last, true};
        WORLD.allReduce(flags, 2, MPI.BOOLEAN, MPI.LXOR);
        assertThat(flags).containsExactly(true, size % 2 == 1);
        char[] letter = {rank == 0 ? Character.MAX_VALUE : 'a'};
        WORLD.allReduce(letter, 1, MPI.CHAR, MPI.MAX);
        assertThat(letter).containsExactly(Character.MAX_VALUE);
        byte[] unsigned = {(byte) (rank == 0 ? 200 : 100)};
        WORLD.allReduce(unsigned, 1, MPI.BYTE, MPI.MAX);
        assertThat(unsigned).containsExactly(200);
        double[] complex = rank == 0 ? new double[] {1, 2} : rank == 1 ? new double[] {3, 4} : new double[] {1, 0};
        WORLD.allReduce(complex, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
        assertThat(complex).containsExactly(-5, 10);
        Comm.reduceLocal(new double[] {1, 1}, complex, 1, MPI.DOUBLE_COMPLEX, MPI.SUM);
        assertThat(DoubleComplex.get(complex).getImag()).isEqualTo(11);
    }

    public void locationsTieToTheLowestIndex() throws MPIException {
        ByteBuffer pairs = MPI.newByteBuffer(2 * MPI.doubleInt.getExtent());
        DoubleInt.Data first = MPI.doubleInt.getData(pairs), second = MPI.doubleInt.getData(pairs, 1);
        first.putValue(rank);
        first.putIndex(rank);
        second.putValue(1.5);
        second.putIndex(100 - rank);
        WORLD.allReduce(pairs, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
        assertThat(List.of(first.getValue(), first.getIndex(), second.getIndex()))
                .isEqualTo(List.of((double) last, last, 100 - last));
    }

    public void userOperationsSeeTheirLayoutInOrderOfRank() throws MPIException {
        Datatype type = committed(Datatype.createVector(2, 1, 2, MPI.INT));
        int[] own = {rank + 1, -1, 10}, result = blank(3);
        WORLD.reduce(own, result, 1, type, JOIN, last);
        assertThat(result[0]).isEqualTo(rank == last ? digits(size) : -1);
        WORLD.iScan(own, result, 1, type, JOIN).waitFor();
        assertThat(result).startsWith(digits(rank + 1), -1);
        result = blank(3);
        WORLD.exScan(own, result, 1, type, JOIN);
        assertThat(result[0]).isEqualTo(rank == 0 ? -1 : digits(rank));
        refused(
                MPI.ERR_OP,
                "overrides neither",
                () -> Comm.reduceLocal(own, new int[1], 1, MPI.INT, new Op(new UserFunction() {}, true)));
    }

    private static int digits(int count) {
        return Integer.parseInt("123456789".substring(0, count));
    }

    public void reduceScatterHandsOutTheSums() throws MPIException {
        int[] values = ints(shares.length, i -> i), own = blank(rank + 1);
        int[] expected = ints(rank + 1, i -> size * (rank * (rank + 1) / 2 + i));
        WORLD.reduceScatter(values, own, counts, MPI.INT, MPI.SUM);
        assertThat(own).isEqualTo(expected);
        int[] inPlace = spread(ints(size, i -> i));
        WORLD.reduceScatterBlock(inPlace, 1, spaced(), MPI.SUM);
        assertThat(inPlace).startsWith(size * rank, -1);
    }

    public void everyNonBlockingFormRunsBesideTheOthers() throws MPIException {
        int[] own = {rank}, ranks = ints(size, i -> i), ones = ints(size, _ -> 1), bytes = ints(size, i -> 4 * i);
        Datatype[] types = Collections.nCopies(size, MPI.INT).toArray(Datatype[]::new);
        int[][] got = IntStream.range(0, 11).mapToObj(_ -> blank(size)).toArray(int[][]::new);
        Request.waitAll(new Request[] {
            WORLD.iBarrier(),
            WORLD.iAllGather(own, 1, MPI.INT, got[0], 1, MPI.INT),
            WORLD.iGatherv(own, 1, MPI.INT, got[1], ones, ranks, MPI.INT, 0),
            WORLD.iAllToAll(ranks, 1, MPI.INT, got[2], 1, MPI.INT),
            WORLD.iAllToAllv(ranks, ones, ranks, MPI.INT, got[3], ones, ranks, MPI.INT),
            WORLD.iAllToAllw(ranks, ones, bytes, types, got[4], ones, bytes, types),
            WORLD.iScatter(ranks, 1, MPI.INT, got[5], 1, MPI.INT, last),
            WORLD.iScatterv(ranks, ones, ranks, MPI.INT, got[6], 1, MPI.INT, last),
            WORLD.iReduceScatter(ranks, got[7], ones, MPI.INT, MPI.MAX),
            WORLD.iReduceScatterBlock(ranks, got[8], 1, MPI.INT, MPI.MAX),
            WORLD.iReduce(own, got[9], 1, MPI.INT, MPI.MAX, 0),
            WORLD.iExScan(own, got[10], 1, MPI.INT, MPI.MAX)
        });
        assertThat(got[0]).isEqualTo(ranks);
        assertThat(got[1]).isEqualTo(rank == 0 ? ranks : blank(size));
        assertThat(List.of(got).subList(2, 5))
                .allSatisfy(each -> assertThat(each).containsOnly(rank));
        assertThat(List.of(got).subList(5, 9))
                .allSatisfy(each -> assertThat(each).startsWith(rank, -1));
        assertThat(got[9][0]).isEqualTo(rank == 0 ? last : -1);
        assertThat(got[10][0]).isEqualTo(rank - 1);
        WORLD.scan(own, 1, MPI.INT, MPI.SUM);
        assertThat(own).containsExactly(rank * (rank + 1) / 2);
    }

    public void collectivesMoveWhileARankWaitsAtAPort() throws MPIException {
        byte[] name = Arrays.copyOf((rank == 0 ? Intracomm.openPort() : "").getBytes(StandardCharsets.UTF_8), 2000);
        WORLD.bcast(name, name.length, MPI.BYTE, 0);
        String port = new String(name, StandardCharsets.UTF_8).trim();
        Request barrier = WORLD.iBarrier();
        Intercomm met = rank == 0 ? MPI.COMM_SELF.accept(port, 0) : null;
        barrier.waitFor();
        met = rank == size / 2 ? MPI.COMM_SELF.connect(port, 0) : met;
        if (met != null) {
            assertThat(met.getRemoteSize()).isOne();
            met.disconnect();
        }
    }

    public void collectivesMoveWhileARankWaitsForSomethingElse() throws MPIException {
        int[] sum = {1}, large = ints(200_000, i -> rank == 0 ? i : 0);
        Request[] both = {WORLD.iAllReduce(sum, 1, MPI.INT, MPI.SUM), WORLD.iBcast(large, large.length, MPI.INT, 0)};
        if (rank == last) {
            Request.waitAll(new Request[] {both[1], both[0]});
            for (int other = 0; other < last; other++) {
                WORLD.send(null, 0, MPI.INT, other, 0);
            }
        } else {
            WORLD.recv(null, 0, MPI.INT, last, 0);
            Request.waitAll(both);
        }
        assertThat(sum).containsExactly(size);
        assertThat(large).isEqualTo(ints(large.length, i -> i));
    }
}
