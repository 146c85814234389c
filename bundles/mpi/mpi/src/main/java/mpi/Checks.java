package mpi;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Checks of arguments that several classes share. */
final class Checks {
    private Checks() {}

    static void count(int count) throws MPIException {
        if (count < 0) {
            throw new MPIException(MPI.ERR_COUNT, "count " + count + " is negative");
        }
    }

    static void rank(int rank, int size) throws MPIException {
        if (rank < 0 || rank >= size) {
            throw notARank(MPI.ERR_RANK, "rank", rank, size);
        }
    }

    static MPIException notARank(int errorClass, String role, int rank, int size) {
        return new MPIException(
                errorClass, role + " " + rank + " is not one of the " + size + " ranks, counted from 0");
    }

    /** An array may be longer than the call needs. */
    static void length(String name, int length, int needed) throws MPIException {
        if (length < needed) {
            throw new MPIException(MPI.ERR_ARG, name + " has " + length + " entries, but " + needed + " are needed");
        }
    }

    /** A copy of the first entries, each of which must be a rank. */
    static int[] ranks(String name, int @Nullable [] array, int count, int size) throws MPIException {
        int[] ranks = Arrays.copyOf(entries(name, array, count), count);
        for (int rank : ranks) {
            rank(rank, size);
        }
        return ranks;
    }

    /** Returns the array, which must have at least so many entries. */
    static int[] entries(String name, int @Nullable [] array, int needed) throws MPIException {
        int[] given = array == null ? new int[0] : array;
        length(name, given.length, needed);
        return given;
    }
}
