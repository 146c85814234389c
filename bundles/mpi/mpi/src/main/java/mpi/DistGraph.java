package mpi;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A graph topology of which each rank knows only its own edges. */
final class DistGraph implements Topology {
    final int[] sources;
    final int[] sourceWeights;
    final int[] destinations;
    final int[] destinationWeights;
    final boolean weighted;

    private DistGraph(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights, boolean weighted) {
        this.sources = sources;
        this.sourceWeights = sourceWeights;
        this.destinations = destinations;
        this.destinationWeights = destinationWeights;
        this.weighted = weighted;
    }

    static DistGraph adjacent(
            int size,
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destinationWeights)
            throws MPIException {
        return new DistGraph(
                Checks.ranks("sources", sources, sources.length, size),
                weights(sourceWeights, sources.length),
                Checks.ranks("destinations", destinations, destinations.length, size),
                weights(destinationWeights, destinations.length),
                sourceWeights != null || destinationWeights != null);
    }

    /** Edges that one rank names, of whichever ranks. */
    static final class Edges {
        private static final int FIELDS = 3;

        /** For each rank, triples of whether the edge leaves it, the other end and the weight. */
        private final int[][] byRank;

        private final boolean weighted;

        Edges(int size, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights)
                throws MPIException {
            int[] from = Checks.ranks("sources", sources, sources.length, size);
            Checks.entries("degrees", degrees, from.length);
            long total = 0;
            for (int i = 0; i < from.length; i++) {
                Checks.count(degrees[i]);
                total += degrees[i];
            }
            int[] to = Checks.ranks("destinations", destinations, (int) Math.min(total, Integer.MAX_VALUE), size);
            int[] weight = weights(weights, to.length);
            List<IntStream.Builder> lists =
                    Stream.generate(IntStream::builder).limit(size).toList();
            for (int i = 0, edge = 0; i < from.length; i++) {
                for (int end = edge + degrees[i]; edge < end; edge++) {
                    lists.get(from[i]).add(1).add(to[edge]).add(weight[edge]);
                    lists.get(to[edge]).add(0).add(from[i]).add(weight[edge]);
                }
            }
            byRank = lists.stream().map(list -> list.build().toArray()).toArray(int[][]::new);
            weighted = weights != null;
        }

        /** Tells each rank of its edges, and learns this one's. */
        DistGraph distribute(Comm comm) throws MPIException {
            int[] counts = Stream.of(byRank).mapToInt(list -> list.length).toArray(), expected = new int[counts.length];
            comm.allToAll(counts, 1, MPI.INT, expected, 1, MPI.INT);
            int[] own = new int[IntStream.of(expected).sum()];
            comm.allToAllv(
                    Stream.of(byRank).flatMapToInt(IntStream::of).toArray(),
                    counts,
                    starts(counts),
                    MPI.INT,
                    own,
                    expected,
                    starts(expected),
                    MPI.INT);
            return new DistGraph(column(own, 0, 1), column(own, 0, 2), column(own, 1, 1), column(own, 1, 2), weighted);
        }

        private static int[] column(int[] triples, int leaves, int field) {
            return IntStream.range(0, triples.length / FIELDS)
                    .filter(i -> triples[i * FIELDS] == leaves)
                    .map(i -> triples[i * FIELDS + field])
                    .toArray();
        }

        private static int[] starts(int[] counts) {
            int[] starts = new int[counts.length];
            Arrays.setAll(starts, i -> i == 0 ? 0 : starts[i - 1] + counts[i - 1]);
            return starts;
        }
    }

    private static int[] weights(int @Nullable [] given, int count) throws MPIException {
        int[] weights = given == null ? new int[count] : Arrays.copyOf(Checks.entries("weights", given, count), count);
        for (int weight : weights) {
            if (weight < 0) {
                throw new MPIException(MPI.ERR_ARG, "weight " + weight + " is negative");
            }
        }
        return weights;
    }

    @Override
    public int kind() {
        return MPI.DIST_GRAPH;
    }

    @Override
    public int[] sources(int rank) {
        return sources;
    }

    @Override
    public int[] destinations(int rank) {
        return destinations;
    }
}
