package mpi;

import org.jspecify.annotations.Nullable;

/** A call that was refused or that failed. {@link #getErrorClass} is one of {@code MPI.ERR_*}. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1;

    private final int errorClass;

    MPIException(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    MPIException(int errorClass, @Nullable String message, Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    public MPIException(String message) {
        this(MPI.ERR_OTHER, message);
    }

    public MPIException(Throwable cause) {
        this(MPI.ERR_OTHER, cause.toString(), cause);
    }

    /** The same as the class: the message holds the detail. */
    public int getErrorCode() {
        return errorClass;
    }

    public int getErrorClass() {
        return errorClass;
    }
}
