package mpi;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.job.Operation;
import org.jspecify.annotations.Nullable;

/** A non-blocking operation. Waiting for it, or a test that succeeds, makes it null; freeing it after that is harmless. */
public class Request implements Freeable {
    /** Null unless the request is active. */
    private @Nullable Communicator comm;

    /** With neither of these, an active request has ended already. */
    private @Nullable Operation operation;

    private @Nullable Activity activity;
    private boolean receiving;

    Request() {}

    /** Errors go to the communicator's handler. Unless it is kept moving, the activity moves only when it is waited for. */
    Request(Communicator comm, Activity activity) {
        this.comm = comm;
        this.activity = activity;
    }

    Request(Communicator comm, @Nullable Operation operation, boolean receiving) {
        activate(comm, operation, receiving);
    }

    final void activate(Communicator on, @Nullable Operation started, boolean isReceive) {
        comm = on;
        operation = started;
        receiving = isReceive;
    }

    final boolean isActive() {
        return comm != null;
    }

    boolean isPersistent() {
        return false;
    }

    /** Makes no progress. */
    final boolean hasEnded() {
        return operation != null ? operation.isDone() : activity == null || activity.poll();
    }

    /** Makes progress once, or for one round of a wait if {@code idle} is not negative. */
    final int progress(int idle) throws MPIException {
        Communicator on = usable();
        try {
            if (idle >= 0) {
                return on.session.pause(idle);
            }
            on.session.progress();
            return idle;
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    final void await() throws MPIException {
        for (int idle = 0; !hasEnded(); ) {
            idle = progress(idle);
        }
    }

    private boolean poll() throws MPIException {
        if (!hasEnded()) {
            progress(-1);
        }
        return hasEnded();
    }

    private Communicator usable() throws MPIException {
        Communicator on = requireNonNull(comm);
        if (on.session.ended) {
            Session.current();
        }
        return on;
    }

    /** Describes a request that has ended. */
    final Status status() {
        if (operation == null) {
            return comm != null && receiving ? Status.ofNoProcess() : Status.empty();
        }
        FabricException error = operation.error();
        Status status = receiving && error == null ? Status.of(operation) : Status.empty();
        status.cancelled = isCancellation(error);
        status.error = error == null || status.cancelled
                ? MPI.SUCCESS
                : Failures.of(error).getErrorClass();
        return status;
    }

    /** Deactivates a request that has ended, and throws if it failed. */
    final void complete() throws MPIException {
        Communicator on = comm;
        if (on != null) {
            Exception error = operation != null ? operation.error() : activity != null ? activity.failure() : null;
            deactivate();
            if (error != null && !isCancellation(error)) {
                throw on.raise(error);
            }
        }
    }

    final Status completeWithStatus(int index) throws MPIException {
        Status status = status();
        status.index = index;
        complete();
        return status;
    }

    private void deactivate() {
        Communicator on = comm;
        if (on == null) {
            return;
        }
        on.session.lock(); // or another thread's cancel could hit the next use of the operation
        try {
            if (operation != null) {
                operation.release();
            }
            operation = null;
            activity = null;
            comm = null;
        } finally {
            on.session.unlock();
        }
    }

    private static boolean isCancellation(@Nullable Exception error) {
        return error instanceof FabricException failure && failure.code() == ErrorCode.CANCELLED;
    }

    /** An operation that is under way goes on. */
    @Override
    public void free() throws MPIException {
        deactivate();
    }

    /** Cancels a receive that nothing has matched. The request must still be waited for, and its status tells. */
    public final void cancel() throws MPIException {
        if (isNull() || activity != null) {
            throw new MPIException(MPI.ERR_REQUEST, "only an active send or receive can be cancelled");
        }
        Session session = Session.current();
        session.lock();
        try {
            if (operation != null) {
                Transfers.cancel(session, operation);
            }
        } finally {
            session.unlock();
        }
    }

    public final boolean isNull() {
        return !isActive() && !isPersistent();
    }

    public final void waitFor() throws MPIException {
        await();
        complete();
    }

    public final Status waitStatus() throws MPIException {
        await();
        return completeWithStatus(MPI.UNDEFINED);
    }

    public final boolean test() throws MPIException {
        boolean ended = poll();
        if (ended) {
            complete();
        }
        return ended;
    }

    /** Returns null if it has not ended. */
    public final @Nullable Status testStatus() throws MPIException {
        return poll() ? completeWithStatus(MPI.UNDEFINED) : null;
    }

    /** The same, but the request stays active. */
    public final @Nullable Status getStatus() throws MPIException {
        return poll() ? status() : null;
    }

    /** Returns {@code MPI.UNDEFINED} if none is active. */
    public static int waitAny(Request[] requests) throws MPIException {
        return Requests.complete(requests, Requests.any(requests, true));
    }

    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return Requests.completeWithStatus(requests, Requests.any(requests, true));
    }

    /** Returns {@code MPI.UNDEFINED} if none has ended, or none is active. */
    public static int testAny(Request[] requests) throws MPIException {
        return Requests.complete(requests, Requests.any(requests, false));
    }

    /** Returns null if some are active but none has ended. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        int index = Requests.any(requests, false);
        return index == Requests.NONE_ENDED ? null : Requests.completeWithStatus(requests, index);
    }

    /** If some fail, all are still completed, and the first failure is thrown. */
    public static void waitAll(Request[] requests) throws MPIException {
        Requests.completeAll(requests, null, null);
    }

    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        return Requests.statuses(requests, null);
    }

    public static boolean testAll(Request[] requests) throws MPIException {
        boolean ended = Requests.all(requests);
        if (ended) {
            waitAll(requests);
        }
        return ended;
    }

    /** Returns null unless all have ended. */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        return Requests.all(requests) ? waitAllStatus(requests) : null;
    }

    /** Returns the indices of those that have ended, or null if none is active. */
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return Requests.completeSome(requests, true);
    }

    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        int[] ended = Requests.some(requests, true);
        return ended == null ? null : Requests.statuses(requests, ended);
    }

    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return Requests.completeSome(requests, false);
    }

    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        int[] ended = Requests.some(requests, false);
        return ended == null ? null : Requests.statuses(requests, ended);
    }
}
