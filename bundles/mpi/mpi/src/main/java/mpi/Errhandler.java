package mpi;

/**
 * What an error on a communicator or window does. {@code MPI.ERRORS_RETURN} throws {@link MPIException}, and {@code
 * MPI.ERRORS_ARE_FATAL} and {@code MPI.ERRORS_ABORT} end the job. The first handler throws too, so that an error that nobody
 * catches ends the job with a stack trace; but it ends the job at once when a program calls it.
 */
public final class Errhandler {
    static final Errhandler INITIAL = new Errhandler(false);

    private final boolean fatal;

    Errhandler(boolean fatal) {
        this.fatal = fatal;
    }

    /** Returns what the caller must throw, or ends the job. */
    MPIException raise(Session session, Exception cause) {
        MPIException error = Failures.of(cause);
        if (fatal) {
            session.job.abort(error.getErrorClass(), String.valueOf(error.getMessage()));
        }
        return error;
    }

    void call(Session session, int errorCode) {
        if (fatal || this == INITIAL) {
            session.job.abort(errorCode, "the program called the error handler with code " + errorCode);
        }
    }
}
