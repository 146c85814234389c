package dev.weft.standalone.ranks;

import java.util.Arrays;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** One of two jobs that find each other by name, and check collectives across the connection and over both. */
public final class Meeter {
    private Meeter() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        boolean server = args[0].equals("server");
        String port = null;
        if (MPI.COMM_WORLD.getRank() == 0) {
            port = server ? Intracomm.openPort() : Intracomm.lookupName("meeting");
            if (server) {
                Intracomm.publishName("meeting", port);
                System.out.println("published");
            }
        }
        Intercomm inter = server ? MPI.COMM_WORLD.accept(port, 0) : MPI.COMM_WORLD.connect(port, 0);
        CommunicatorChecks.across(inter, server);
        Intracomm both = inter.merge(!server);
        inter.disconnect();
        int[] ranks = CommunicatorChecks.worldRanks(both);
        both.disconnect();
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.println(Arrays.toString(ranks));
        }
        MPI.Finalize();
    }
}
