package mpi;

import org.jspecify.annotations.Nullable;

/** The prefix reductions of {@link Intracomm}. */
abstract class ScanCalls extends Comm {
    ScanCalls(@Nullable Communicator core) {
        super(core);
    }

    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        run(call -> Reductions.scan(call, false, sendbuf, recvbuf, count, type, op));
    }

    public Request iScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(call -> Reductions.scan(call, false, sendbuf, recvbuf, count, type, op));
    }

    /** In place. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        run(call -> Reductions.scan(call, true, buf, buf, count, type, op));
    }

    public Request iScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return start(call -> Reductions.scan(call, true, buf, buf, count, type, op));
    }

    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        run(call -> Reductions.exScan(call, false, sendbuf, recvbuf, count, type, op));
    }

    public Request iExScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(call -> Reductions.exScan(call, false, sendbuf, recvbuf, count, type, op));
    }

    /** In place. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        run(call -> Reductions.exScan(call, true, buf, buf, count, type, op));
    }

    public Request iExScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return start(call -> Reductions.exScan(call, true, buf, buf, count, type, op));
    }
}
