package mpi;

/** An object that a program releases when it is done with it. */
public interface Freeable {
    void free() throws MPIException;
}
