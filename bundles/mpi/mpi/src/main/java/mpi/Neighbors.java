package mpi;

import org.jspecify.annotations.Nullable;

/** The plans of the collectives among the neighbours of a topology. */
final class Neighbors {
    private final Call call;
    private final Topology topology;
    private final int[] sources;
    private final int[] destinations;

    Neighbors(Call call) throws MPIException {
        Topology found = call.comm.topology;
        if (found == null) {
            throw new MPIException(MPI.ERR_TOPOLOGY, "the communicator has no topology");
        }
        this.call = call;
        topology = found;
        sources = found.sources(call.comm.rank);
        destinations = found.destinations(call.comm.rank);
    }

    void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        exchange(
                Shares.same(Items.of(sendbuf, sendcount, sendtype, false), destinations.length),
                Shares.equal(recvbuf, recvcount, recvtype, sources.length, true));
    }

    void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] counts,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        exchange(
                Shares.same(Items.of(sendbuf, sendcount, sendtype, false), destinations.length),
                Shares.varied(recvbuf, counts, displs, recvtype, sources.length, true));
    }

    void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        exchange(
                Shares.equal(sendbuf, sendcount, sendtype, destinations.length, false),
                Shares.equal(recvbuf, recvcount, recvtype, sources.length, true));
    }

    void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        exchange(
                Shares.varied(sendbuf, sendcounts, sdispls, sendtype, destinations.length, false),
                Shares.varied(recvbuf, recvcounts, rdispls, recvtype, sources.length, true));
    }

    private void exchange(Items[] outgoing, Items[] incoming) {
        call.beginExchange();
        for (int i = 0; i < sources.length; i++) {
            call.receive(incoming[i], sources[i]);
        }
        // On a ring of one or two, both neighbours are the same rank. What goes up must meet its receive from below,
        // which is the first.
        int swap = topology instanceof Grid ? 1 : 0;
        for (int i = 0; i < destinations.length; i++) {
            call.send(outgoing[i ^ swap], destinations[i ^ swap]);
        }
    }
}
