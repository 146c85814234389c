package mpi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A communicator with a graph topology, whole or distributed. */
public final class GraphComm extends Intracomm {
    GraphComm(@Nullable Communicator core) {
        super(core);
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    @Override
    public GraphComm dup() throws MPIException {
        return duplicate(new GraphComm(null), null, true);
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return duplicate(new GraphComm(null), null, false);
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return duplicate(new GraphComm(null), info, true);
    }

    public GraphParms getDims() throws MPIException {
        return new GraphParms(topology(Graph.class, "createGraph"));
    }

    public int[] getNeighbors(int rank) throws MPIException {
        return handled(_ -> {
            Checks.rank(rank, getSize());
            return topology(Graph.class, "createGraph").sources(rank);
        });
    }

    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return new DistGraphNeighbors(topology(DistGraph.class, "createDistGraph"));
    }

    public int map(int[] index, int[] edges) throws MPIException {
        return handled(comm -> comm.rank < new Graph(index, edges, getSize()).index.length ? comm.rank : MPI.UNDEFINED);
    }

    private <T> T topology(Class<T> kind, String maker) throws MPIException {
        Communicator comm = open();
        if (!kind.isInstance(comm.topology)) {
            throw comm.raise(new MPIException(MPI.ERR_TOPOLOGY, "this call needs a communicator from " + maker));
        }
        return kind.cast(requireNonNull(comm.topology));
    }
}
