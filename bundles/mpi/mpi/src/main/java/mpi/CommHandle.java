package mpi;

import org.jspecify.annotations.Nullable;

/**
 * The bottom of {@link Comm}. The classes between the two each hold one chapter of its methods, and programs reach them all
 * through {@code Comm}.
 */
abstract class CommHandle {
    /** Null for {@code MPI_COMM_NULL}, and before the communicator is ready. */
    @Nullable
    Communicator core;

    CommHandle() {}

    final Communicator open() throws MPIException {
        Communicator open = core;
        if (open == null || open.session.ended) {
            Session.current();
            throw new MPIException(
                    MPI.ERR_COMM, "the communicator is null or freed, or its iDup has not been waited for");
        }
        return open;
    }

    final void run(Call.Plan plan) throws MPIException {
        Call.run(open(), plan);
    }

    final Request start(Call.Plan plan) throws MPIException {
        return Call.start(open(), plan);
    }

    interface Query<T extends @Nullable Object> {
        T of(Communicator comm) throws MPIException;
    }

    /** Runs a call that is not about speed, and passes its errors to the handler. */
    final <T extends @Nullable Object> T handled(Query<T> query) throws MPIException {
        Communicator comm = open();
        try {
            return query.of(comm);
        } catch (MPIException | RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
