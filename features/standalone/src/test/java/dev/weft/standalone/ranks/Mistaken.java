package dev.weft.standalone.ranks;

import mpi.MPI;
import mpi.MPIException;

/** Rank 1 names a rank that does not exist, while rank 0 waits for it. With an argument, errors are fatal and it tries to go on. */
public final class Mistaken {
    private Mistaken() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        if (args.length > 0) {
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_ARE_FATAL);
        }
        try {
            MPI.COMM_WORLD.recv(null, 0, MPI.INT, MPI.COMM_WORLD.getRank() == 0 ? 1 : 17, 0);
        } catch (MPIException e) {
            System.out.println("caught");
            throw e;
        }
    }
}
