package mpi;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.job.NoRoomException;

/** Turns what the layers below throw into {@link MPIException}. */
final class Failures {
    private Failures() {}

    /** Carries a user function's exception through a collective. */
    static final class Unchecked extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unchecked(MPIException cause) {
            super(cause);
        }
    }

    static MPIException of(Exception cause) {
        return switch (cause) {
            case MPIException error -> error;
            case Unchecked carrier when carrier.getCause() instanceof MPIException error -> error;
            case FabricException failure ->
                new MPIException(
                        failure.code() == ErrorCode.TRUNCATED ? MPI.ERR_TRUNCATE : MPI.ERR_OTHER,
                        cause.getMessage(),
                        cause);
            case NoRoomException _ -> new MPIException(MPI.ERR_SYSRESOURCE, cause.getMessage(), cause);
            case IllegalArgumentException _ -> new MPIException(MPI.ERR_ARG, cause.getMessage(), cause);
            default -> new MPIException(cause);
        };
    }
}
