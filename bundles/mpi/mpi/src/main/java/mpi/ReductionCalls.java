package mpi;

import org.jspecify.annotations.Nullable;

/** The reductions of {@link Comm}. */
abstract class ReductionCalls extends RootlessCalls {
    ReductionCalls() {}

    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        run(call -> Reductions.reduce(call, false, sendbuf, recvbuf, count, type, op, root));
    }

    public Request iReduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return start(call -> Reductions.reduce(call, false, sendbuf, recvbuf, count, type, op, root));
    }

    /** In place. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        run(call -> Reductions.reduce(call, true, buf, buf, count, type, op, root));
    }

    public Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        return start(call -> Reductions.reduce(call, true, buf, buf, count, type, op, root));
    }

    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        run(call -> Reductions.allReduce(call, false, sendbuf, recvbuf, count, type, op));
    }

    public Request iAllReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(call -> Reductions.allReduce(call, false, sendbuf, recvbuf, count, type, op));
    }

    /** In place. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        run(call -> Reductions.allReduce(call, true, buf, buf, count, type, op));
    }

    public Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return start(call -> Reductions.allReduce(call, true, buf, buf, count, type, op));
    }

    public void reduceScatter(@Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        run(call -> Reductions.reduceScatter(call, false, sendbuf, recvbuf, counts, type, op));
    }

    public Request iReduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        return start(call -> Reductions.reduceScatter(call, false, sendbuf, recvbuf, counts, type, op));
    }

    /** In place. */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        run(call -> Reductions.reduceScatter(call, true, buf, buf, counts, type, op));
    }

    public Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        return start(call -> Reductions.reduceScatter(call, true, buf, buf, counts, type, op));
    }

    public void reduceScatterBlock(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        run(call -> Reductions.reduceScatterBlock(call, false, sendbuf, recvbuf, count, type, op));
    }

    public Request iReduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(call -> Reductions.reduceScatterBlock(call, false, sendbuf, recvbuf, count, type, op));
    }

    /** In place. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        run(call -> Reductions.reduceScatterBlock(call, true, buf, buf, count, type, op));
    }

    public Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return start(call -> Reductions.reduceScatterBlock(call, true, buf, buf, count, type, op));
    }

    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        Call.start(MPI.COMM_SELF.open(), call -> Reductions.reduceLocal(call, inBuf, inOutBuf, count, type, op))
                .waitFor();
    }
}
