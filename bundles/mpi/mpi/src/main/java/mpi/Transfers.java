package mpi;

import dev.weft.api.FabricException;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Starts the sends and receives of items in any layout. A null operation is one that is over already. */
final class Transfers {
    private Transfers() {}

    static @Nullable Operation send(
            Communicator comm, MemorySegment memory, long length, int dest, int kind, int tag, int mode) {
        Messages messages = comm.session.messages;
        int process = comm.peers.processes[dest];
        int context = comm.contextOf(dest, kind);
        if ((mode & Messages.SYNCHRONOUS) == 0
                && messages.inject(memory, 0, length, process, context, comm.rank, tag)) {
            return null;
        }
        return messages.send(memory, 0, length, process, context, comm.rank, tag, mode);
    }

    static @Nullable Operation send(Communicator comm, Items items, int dest, int kind, int tag, int mode) {
        MemorySegment memory = items.inPlace();
        if (memory != null) {
            return send(comm, memory, items.bytes(), dest, kind, tag, mode);
        }
        long[] blocks = items.largeBlocks();
        if (blocks != null) {
            return comm.session.messages.send(
                    items.memory(),
                    blocks,
                    comm.peers.processes[dest],
                    comm.contextOf(dest, kind),
                    comm.rank,
                    tag,
                    mode);
        }
        return sendCopy(comm, items, dest, kind, tag, mode);
    }

    /** Leaves the buffer free at once. */
    static @Nullable Operation sendCopy(Communicator comm, Items items, int dest, int kind, int tag, int mode) {
        MemorySegment packed = Scratch.take(items.bytes());
        items.pack(packed, 0);
        Operation operation = send(comm, packed, items.bytes(), dest, kind, tag, mode);
        if (operation == null) {
            Scratch.give(packed);
            return null;
        }
        return new Staged(comm.session, operation, packed, null);
    }

    static Operation receive(Communicator comm, MemorySegment memory, long length, int source, int kind, int tag) {
        return comm.session.messages.receive(
                memory, 0, length, process(comm, source), comm.ownContext(kind), source, tag);
    }

    static Operation receive(Communicator comm, Items items, int source, int kind, int tag) {
        MemorySegment memory = items.inPlace();
        if (memory != null) {
            return receive(comm, memory, items.bytes(), source, kind, tag);
        }
        long[] blocks = items.largeBlocks();
        if (blocks != null) {
            return comm.session.messages.receive(
                    items.memory(), blocks, process(comm, source), comm.ownContext(kind), source, tag);
        }
        MemorySegment packed = Scratch.take(items.bytes());
        return new Staged(comm.session, receive(comm, packed, items.bytes(), source, kind, tag), packed, items);
    }

    static Operation receiveClaimed(Session session, Operation claimed, Items items) {
        MemorySegment inPlace = items.inPlace();
        MemorySegment memory = inPlace != null ? inPlace : Scratch.take(items.bytes());
        session.messages.receiveClaimed(claimed, memory, 0, items.bytes());
        return inPlace != null ? claimed : new Staged(session, claimed, memory, items);
    }

    static void cancel(Session session, Operation operation) {
        if (!operation.isDone()) {
            session.messages.cancel(operation instanceof Staged staged ? staged.carrier : operation);
        }
    }

    /** Releases an operation that has ended, and throws if it failed. */
    static void finish(Operation operation) {
        FabricException error = operation.error();
        operation.release();
        if (error != null) {
            throw error;
        }
    }

    /** MPI's wildcards have the same number as the job's. */
    static int process(Communicator comm, int source) {
        return source == MPI.ANY_SOURCE ? Messages.ANY : comm.peers.processes[source];
    }
}
