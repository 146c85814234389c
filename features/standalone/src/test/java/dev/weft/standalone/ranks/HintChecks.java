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

/** Needs {@code MPIR_CVAR_CH4_OFI_MAX_EAGAIN_RETRY}. */
public final class HintChecks extends Ranks {
    HintChecks() throws MPIException {}

    public void eagainRefusesASendThatFindsNoRoom() throws MPIException {
        Info info = new Info();
        info.set("eagain", "true");
        Intracomm comm = MPI.COMM_SELF.dupWithInfo(info);
        ByteBuffer data = MPI.newByteBuffer(4096);
        List<Request> sends = new ArrayList<>();
        refused(MPI.ERR_SYSRESOURCE, "no room", () -> {
            while (sends.size() < 100_000) {
                sends.add(comm.iSend(data, 4096, MPI.BYTE, 0, 0));
            }
        });
        ByteBuffer in = MPI.newByteBuffer(4096);
        for (Request send : sends) {
            comm.recv(in, 4096, MPI.BYTE, 0, 0);
            send.waitFor();
        }
        assertThat(comm.iProbe(0, 0)).isNull();
    }
}
