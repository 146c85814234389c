package mpi;

import java.util.Arrays;

/** A graph topology that every rank knows whole. {@code index} holds where each rank's edges end. */
final class Graph implements Topology {
    final int[] index;
    final int[] edges;

    /** A graph that must fit in so many ranks. */
    Graph(int[] index, int[] edges, int ranks) throws MPIException {
        if (index.length > ranks) {
            throw new MPIException(
                    MPI.ERR_TOPOLOGY, "a graph of " + index.length + " nodes does not fit in " + ranks + " ranks");
        }
        int end = 0;
        for (int next : index) {
            if (next < end) {
                throw new MPIException(MPI.ERR_ARG, "the index falls from " + end + " to " + next);
            }
            end = next;
        }
        this.index = index.clone();
        this.edges = Checks.ranks("edges", edges, end, index.length);
    }

    @Override
    public int kind() {
        return MPI.GRAPH;
    }

    @Override
    public int[] sources(int rank) {
        return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
    }
}
