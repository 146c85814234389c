package mpi;

import dev.weft.api.FabricException;
import dev.weft.job.Operation;
import org.jspecify.annotations.Nullable;

/** Sends in buffered mode. The attached array sets how much may be under way; the copies lie where the transport is fastest. */
final class BufferedSends {
    /** Room that needs no buffer, since Open MPI lets programs send short messages with none attached. */
    private static final int GRACE = 64 << 10;

    private final Session session;
    private byte @Nullable [] attached;
    private long used;
    private @Nullable FabricException firstError;

    BufferedSends(Session session) {
        this.session = session;
    }

    synchronized void attach(byte @Nullable [] buffer) throws MPIException {
        if (buffer == null || attached != null) {
            throw new MPIException(
                    MPI.ERR_BUFFER, buffer == null ? "the buffer is null" : "a buffer is attached already");
        }
        attached = buffer;
    }

    byte @Nullable [] detach() throws MPIException {
        try {
            for (int idle = 0; !isIdle(); ) {
                idle = session.pause(idle);
            }
            return takeBack();
        } catch (RuntimeException e) {
            throw Failures.of(e);
        }
    }

    void send(Communicator comm, Items items, int dest, int tag) throws MPIException {
        long cost = items.bytes() + MPI.BSEND_OVERHEAD;
        session.progress();
        reserve(cost);
        Operation send = null;
        try {
            send = Transfers.sendCopy(comm, items, dest, Contexts.PROGRAM, tag, comm.sendMode);
        } finally {
            if (send == null) {
                release(cost, null);
            }
        }
        if (send != null) {
            session.keepMoving(new Pending(send, cost));
        }
    }

    private synchronized boolean isIdle() {
        return used == 0;
    }

    private synchronized byte @Nullable [] takeBack() {
        byte[] buffer = attached;
        FabricException error = firstError;
        attached = null;
        firstError = null;
        if (error != null) {
            throw error;
        }
        return buffer;
    }

    private synchronized void reserve(long cost) throws MPIException {
        long free = GRACE - used + (attached == null ? 0 : attached.length);
        if (cost > free) {
            throw new MPIException(
                    MPI.ERR_BUFFER,
                    "a buffered send needs " + cost + " bytes with MPI.BSEND_OVERHEAD, but " + free
                            + " are free; see MPI.attachBuffer");
        }
        used += cost;
    }

    private synchronized void release(long cost, @Nullable FabricException error) {
        used -= cost;
        firstError = firstError == null ? error : firstError;
    }

    private final class Pending extends Activity {
        private final Operation send;
        private final long cost;

        Pending(Operation send, long cost) {
            super(BufferedSends.this.session);
            this.send = send;
            this.cost = cost;
        }

        @Override
        boolean advance() {
            if (!send.isDone()) {
                return false;
            }
            release(cost, send.error());
            send.release();
            return true;
        }
    }
}
