package mpi;

import dev.weft.job.Operation;
import org.jspecify.annotations.Nullable;

/** A send or receive that can be started again and again. */
public final class Prequest extends Request {
    /** A mode beside those of sends. */
    static final int RECEIVE = -2;

    private final Communicator communicator;
    private final @Nullable Object buf;
    private final int count;
    private final Datatype type;
    private final int peer;
    private final int tag;
    private final int mode;
    private boolean freed;

    Prequest(Communicator communicator, @Nullable Object buf, int count, Datatype type, int peer, int tag, int mode)
            throws MPIException {
        PointToPoint.check(communicator, buf, count, type, peer, tag, mode == RECEIVE);
        this.communicator = communicator;
        this.buf = buf;
        this.count = count;
        this.type = type.clone(); // the program may free its own
        this.peer = peer;
        this.tag = tag;
        this.mode = mode;
    }

    public void start() throws MPIException {
        Session.current();
        if (freed || isActive()) {
            throw communicator.raise(new MPIException(
                    MPI.ERR_REQUEST, freed ? "the request is freed" : "the request is active; wait for it first"));
        }
        Operation started = mode == RECEIVE
                ? PointToPoint.receive(communicator, buf, count, type, peer, tag)
                : PointToPoint.send(communicator, buf, count, type, peer, tag, mode);
        activate(communicator, started, mode == RECEIVE);
    }

    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }

    @Override
    boolean isPersistent() {
        return !freed;
    }

    @Override
    public void free() throws MPIException {
        super.free();
        freed = true;
    }
}
