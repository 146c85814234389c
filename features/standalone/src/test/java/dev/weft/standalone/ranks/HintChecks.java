package dev.weft.standalone.ranks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Needs three ranks, and {@code MPIR_CVAR_CH4_OFI_MAX_EAGAIN_RETRY}. */
public final class HintChecks extends Ranks {
    HintChecks() throws MPIException {}

    public void eagainRefusesASendThatFindsNoRoom() throws MPIException {
        Info info = new Info();
        info.set("eagain", "true");
        Intracomm comm = WORLD.dupWithInfo(info);
        ByteBuffer data = MPI.newByteBuffer(4096);
        int[] accepted = new int[1];
        if (rank == 0) {
            List<Request> sends = new ArrayList<>();
            refused(MPI.ERR_SYSRESOURCE, "no room", () -> {
                while (sends.size() < 100_000) {
                    sends.add(comm.iSend(data, 4096, MPI.BYTE, 1, 0));
                }
            });
            WORLD.send(new int[] {sends.size()}, 1, MPI.INT, 2, 0); // the way to rank 1 is full
            Request.waitAll(sends.toArray(Request[]::new));
            WORLD.send(null, 0, MPI.INT, 1, 0);
        }
        if (rank == 2) {
            WORLD.recv(accepted, 1, MPI.INT, 0, 0);
            WORLD.send(accepted, 1, MPI.INT, 1, 0);
        } else if (rank == 1) {
            WORLD.recv(accepted, 1, MPI.INT, 2, 0);
            for (int i = 0; i < accepted[0]; i++) {
                comm.recv(data, 4096, MPI.BYTE, 0, 0);
            }
            WORLD.recv(null, 0, MPI.INT, 0, 0);
            assertThat(comm.iProbe(0, 0)).isNull();
        }
    }
}
