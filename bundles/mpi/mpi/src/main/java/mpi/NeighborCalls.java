package mpi;

import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} among the neighbours of its topology. */
abstract class NeighborCalls extends ReductionCalls {
    NeighborCalls() {}

    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(call -> new Neighbors(call).allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public Request iNeighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(call -> new Neighbors(call).allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        run(call ->
                new Neighbors(call).allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype));
    }

    public Request iNeighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return start(call ->
                new Neighbors(call).allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype));
    }

    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(call -> new Neighbors(call).allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public Request iNeighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(call -> new Neighbors(call).allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        run(call -> new Neighbors(call)
                .allToAllv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    public Request iNeighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(call -> new Neighbors(call)
                .allToAllv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }
}
