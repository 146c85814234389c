package mpi;

import static java.util.Objects.requireNonNull;

import dev.weft.job.Operation;
import org.jspecify.annotations.Nullable;

/** A message that a probe has set aside, so that no other receive or thread can take it. */
public final class Message {
    private @Nullable Communicator comm;

    /** Null for a message from {@code MPI.PROC_NULL}. */
    private @Nullable Operation claimed;

    public Message() {}

    public boolean isNull() {
        return comm == null;
    }

    public boolean isNoProc() {
        return comm != null && claimed == null;
    }

    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return requireNonNull(claim(comm.open(), source, tag, true));
    }

    /** Returns null if no message matches. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return claim(comm.open(), source, tag, false);
    }

    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return imRecv(buf, count, type).waitStatus();
    }

    public Request imRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        Session session = Session.current();
        Communicator on = comm;
        if (on == null) {
            throw new MPIException(MPI.ERR_REQUEST, "the message is null; call mProbe first");
        }
        try {
            Operation receive = claimed == null
                    ? null
                    : Transfers.receiveClaimed(session, claimed, Items.of(buf, count, type, true));
            comm = null;
            claimed = null;
            return new Request(on, receive, true);
        } catch (MPIException | RuntimeException e) {
            throw on.raise(e);
        }
    }

    private @Nullable Status claim(Communicator on, int source, int tag, boolean wait) throws MPIException {
        if (claimed != null) {
            throw on.raise(new MPIException(MPI.ERR_REQUEST, "this object still holds a message; receive that first"));
        }
        claimed = PointToPoint.find(on, source, tag, true, wait);
        comm = claimed != null || source == MPI.PROC_NULL ? on : null;
        return claimed != null ? Status.of(claimed) : comm != null ? Status.ofNoProcess() : null;
    }
}
