package mpi;

import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The program's own messages: checks, modes and the way round packing that most of them take. */
final class PointToPoint {
    /** A mode beside those of {@link Messages}. */
    static final int BUFFERED = -1;

    private PointToPoint() {}

    /** Returns null if the send is over already. */
    static @Nullable Operation send(
            Communicator comm, @Nullable Object buf, int count, Datatype type, int dest, int tag, int mode)
            throws MPIException {
        try {
            checkDestination(comm, dest, tag);
            MemorySegment memory = Items.plain(buf, count, type, false);
            if (memory != null && mode != BUFFERED && dest != MPI.PROC_NULL) {
                return Transfers.send(
                        comm, memory, count * type.bytes, dest, Contexts.PROGRAM, tag, mode | comm.sendMode);
            }
            return sendItems(comm, items(buf, count, type, dest, false), dest, tag, mode);
        } catch (MPIException | RuntimeException e) {
            throw comm.raise(e);
        }
    }

    private static @Nullable Operation sendItems(Communicator comm, Items items, int dest, int tag, int mode)
            throws MPIException {
        if (dest == MPI.PROC_NULL) {
            return null;
        }
        if (mode == BUFFERED) {
            comm.session.buffered.send(comm, items, dest, tag);
            return null;
        }
        return Transfers.send(comm, items, dest, Contexts.PROGRAM, tag, mode | comm.sendMode);
    }

    /** Returns null for a receive from {@code MPI.PROC_NULL}. */
    static @Nullable Operation receive(
            Communicator comm, @Nullable Object buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        try {
            checkSource(comm, source, tag);
            MemorySegment memory = Items.plain(buf, count, type, true);
            if (memory != null && source != MPI.PROC_NULL) {
                return Transfers.receive(comm, memory, count * type.bytes, source, Contexts.PROGRAM, tag);
            }
            Items items = items(buf, count, type, source, true);
            return source == MPI.PROC_NULL ? null : Transfers.receive(comm, items, source, Contexts.PROGRAM, tag);
        } catch (MPIException | RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** A message to or from nobody touches no buffer, so a border rank may pass null. */
    private static Items items(@Nullable Object buf, int count, Datatype type, int peer, boolean written)
            throws MPIException {
        return Items.of(buf, peer == MPI.PROC_NULL ? Math.min(count, 0) : count, type, written);
    }

    /** Refuses what {@link #send} or {@link #receive} would, and starts nothing. */
    static void check(
            Communicator comm, @Nullable Object buf, int count, Datatype type, int peer, int tag, boolean receiving)
            throws MPIException {
        try {
            if (receiving) {
                checkSource(comm, peer, tag);
            } else {
                checkDestination(comm, peer, tag);
            }
            if (Items.plain(buf, count, type, receiving) == null) {
                items(buf, count, type, peer, receiving);
            }
        } catch (MPIException e) {
            throw comm.raise(e);
        }
    }

    /** Sends a copy, so that a receive can overwrite the buffer. */
    static @Nullable Operation sendCopy(
            Communicator comm, @Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            checkDestination(comm, dest, tag);
            Items items = items(buf, count, type, dest, false);
            return dest == MPI.PROC_NULL
                    ? null
                    : Transfers.sendCopy(comm, items, dest, Contexts.PROGRAM, tag, comm.sendMode);
        } catch (MPIException | RuntimeException e) {
            throw comm.raise(e);
        }
    }

    static void awaitSend(Communicator comm, @Nullable Operation send) throws MPIException {
        if (send != null) {
            try {
                comm.session.await(send);
                Transfers.finish(send);
            } catch (RuntimeException e) {
                throw comm.raise(e);
            }
        }
    }

    static Status awaitReceive(Communicator comm, @Nullable Operation receive) throws MPIException {
        if (receive == null) {
            return Status.ofNoProcess();
        }
        try {
            comm.session.await(receive);
            Status status = Status.of(receive);
            Transfers.finish(receive);
            return status;
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Returns null if no message matches and {@code wait} is false, and always for {@code MPI.PROC_NULL}. */
    static @Nullable Operation find(Communicator comm, int source, int tag, boolean claim, boolean wait)
            throws MPIException {
        try {
            checkSource(comm, source, tag);
            if (source == MPI.PROC_NULL) {
                return null;
            }
            Session session = comm.session;
            int process = Transfers.process(comm, source);
            for (int idle = 0; ; idle = session.pause(idle)) {
                Operation found = claim
                        ? session.messages.claim(process, comm.context, source, tag)
                        : session.messages.probe(process, comm.context, source, tag);
                if (found != null || !wait) {
                    session.advanceBackground();
                    return found;
                }
            }
        } catch (MPIException | RuntimeException e) {
            throw comm.raise(e);
        }
    }

    static @Nullable Status probe(Communicator comm, int source, int tag, boolean wait) throws MPIException {
        Operation found = find(comm, source, tag, false, wait);
        if (found == null) {
            return source == MPI.PROC_NULL ? Status.ofNoProcess() : null;
        }
        Status status = Status.of(found);
        found.release();
        return status;
    }

    private static void checkDestination(Communicator comm, int dest, int tag) throws MPIException {
        if (dest != MPI.PROC_NULL) {
            Checks.rank(dest, comm.peers.size());
        }
        comm.checkTag(tag);
    }

    private static void checkSource(Communicator comm, int source, int tag) throws MPIException {
        if (source != MPI.PROC_NULL && source != MPI.ANY_SOURCE) {
            Checks.rank(source, comm.peers.size());
        }
        if (tag != MPI.ANY_TAG) {
            comm.checkTag(tag);
        }
    }
}
