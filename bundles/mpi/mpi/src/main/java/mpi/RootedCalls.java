package mpi;

import org.jspecify.annotations.Nullable;

/** The collectives of {@link Comm} that move data from or to one rank. */
abstract class RootedCalls extends PointToPointCalls {
    RootedCalls() {}

    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        run(call -> Rooted.bcast(call, buf, count, type, root));
    }

    public Request iBcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return start(call -> Rooted.bcast(call, buf, count, type, root));
    }

    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(call -> Rooted.gather(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    public Request iGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                call -> Rooted.gather(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** In place: the root's buffer receives and holds its own share already, and the others' buffers send. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        run(call -> Rooted.gather(call, true, buf, count, type, buf, count, type, root));
    }

    public Request iGather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return start(call -> Rooted.gather(call, true, buf, count, type, buf, count, type, root));
    }

    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(call ->
                Rooted.gatherv(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root));
    }

    public Request iGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(call ->
                Rooted.gatherv(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root));
    }

    /** The root's side, in place. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcounts, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        run(call ->
                Rooted.gatherv(call, true, null, 0, MPI.DATATYPE_NULL, recvbuf, recvcounts, displs, recvtype, root));
    }

    public Request iGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return start(call ->
                Rooted.gatherv(call, true, null, 0, MPI.DATATYPE_NULL, recvbuf, recvcounts, displs, recvtype, root));
    }

    /** The side of a rank that is not the root. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        run(call ->
                Rooted.gatherv(call, false, sendbuf, sendcount, sendtype, null, null, null, MPI.DATATYPE_NULL, root));
    }

    public Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return start(call ->
                Rooted.gatherv(call, false, sendbuf, sendcount, sendtype, null, null, null, MPI.DATATYPE_NULL, root));
    }

    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(call -> Rooted.scatter(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    public Request iScatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                call -> Rooted.scatter(call, false, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** In place: the root's buffer sends and keeps its own share, and the others' buffers receive. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        run(call -> Rooted.scatter(call, true, buf, count, type, buf, count, type, root));
    }

    public Request iScatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        return start(call -> Rooted.scatter(call, true, buf, count, type, buf, count, type, root));
    }

    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(call -> Rooted.scatterv(
                call, false, sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root));
    }

    public Request iScatterv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(call -> Rooted.scatterv(
                call, false, sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** The root's side, in place. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcounts, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        run(call ->
                Rooted.scatterv(call, true, sendbuf, sendcounts, displs, sendtype, null, 0, MPI.DATATYPE_NULL, root));
    }

    public Request iScatterv(@Nullable Object sendbuf, int[] sendcounts, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return start(call ->
                Rooted.scatterv(call, true, sendbuf, sendcounts, displs, sendtype, null, 0, MPI.DATATYPE_NULL, root));
    }

    /** The side of a rank that is not the root. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        run(call ->
                Rooted.scatterv(call, false, null, null, null, MPI.DATATYPE_NULL, recvbuf, recvcount, recvtype, root));
    }

    public Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return start(call ->
                Rooted.scatterv(call, false, null, null, null, MPI.DATATYPE_NULL, recvbuf, recvcount, recvtype, root));
    }
}
