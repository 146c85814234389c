package mpi;

import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} in which every rank hears from every other. */
abstract class RootlessCalls extends RootedCalls {
    RootlessCalls() {}

    public void barrier() throws MPIException {
        run(Rootless::barrier);
    }

    public Request iBarrier() throws MPIException {
        return start(Rootless::barrier);
    }

    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(call -> Rootless.allGather(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public Request iAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(
                call -> Rootless.allGather(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** In place. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        run(call -> Rootless.allGather(call, true, buf, count, type, buf, count, type));
    }

    public Request iAllGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return start(call -> Rootless.allGather(call, true, buf, count, type, buf, count, type));
    }

    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        run(call ->
                Rootless.allGatherv(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype));
    }

    public Request iAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return start(call ->
                Rootless.allGatherv(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype));
    }

    /** In place. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] displs, Datatype recvtype)
            throws MPIException {
        run(call -> Rootless.allGatherv(call, true, null, 0, MPI.DATATYPE_NULL, recvbuf, recvcounts, displs, recvtype));
    }

    public Request iAllGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] displs, Datatype recvtype)
            throws MPIException {
        return start(call ->
                Rootless.allGatherv(call, true, null, 0, MPI.DATATYPE_NULL, recvbuf, recvcounts, displs, recvtype));
    }

    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(call -> Rootless.allToAll(call, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public Request iAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(call -> Rootless.allToAll(call, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        run(call -> Rootless.allToAllv(
                call, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    public Request iAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(call -> Rootless.allToAllv(
                call, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype));
    }

    /** The displacements are in bytes. */
    public void allToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        run(call -> Rootless.allToAllw(
                call, sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes));
    }

    public Request iAllToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return start(call -> Rootless.allToAllw(
                call, sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes));
    }
}
