package mpi;

/** Who a communicator's ranks have for neighbours. */
interface Topology {
    /** {@code MPI.CART}, {@code MPI.GRAPH} or {@code MPI.DIST_GRAPH}. */
    int kind();

    int[] sources(int rank);

    default int[] destinations(int rank) {
        return sources(rank);
    }
}
