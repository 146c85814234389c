package mpi;

import org.jspecify.annotations.Nullable;

/** Work of several steps, which moves when it is polled. A {@link Request} can stand for it. */
abstract class Activity {
    final Session session;
    private boolean ended;
    private @Nullable MPIException failure;

    Activity(Session session) {
        this.session = session;
    }

    /** Does what can be done without waiting, under the session's lock, and returns whether that was the end. */
    abstract boolean advance() throws MPIException;

    /** Returns whether it has ended, well or not. Makes no progress in the job. */
    final boolean poll() {
        session.lock();
        try {
            if (!ended) {
                ended = advance();
            }
            return ended;
        } catch (MPIException | RuntimeException e) {
            failure = Failures.of(e);
            ended = true;
            return true;
        } catch (Error e) { // from a user's function
            failure = new MPIException(MPI.ERR_OTHER, e.toString(), e);
            ended = true;
            throw e;
        } finally {
            session.unlock();
        }
    }

    final @Nullable MPIException failure() {
        return failure;
    }

    final void restart() {
        ended = false;
        failure = null;
    }
}
