package mpi;

import dev.weft.api.CollectiveChannel;
import dev.weft.api.FabricException;
import dev.weft.job.Job;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Carries a communicator's collectives on the job's messages. */
final class Channel implements CollectiveChannel<Operation> {
    private final Job job;
    private final Messages messages;
    private final Members members;
    private final int rank;
    private final int context;
    private final Contexts contexts;

    Channel(Communicator comm) {
        job = comm.session.job;
        messages = comm.session.messages;
        members = comm.local;
        rank = comm.rank;
        context = comm.ownContext(Contexts.COLLECTIVES);
        contexts = comm.session.contexts;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return members.size();
    }

    @Override
    public @Nullable Operation send(MemorySegment buffer, long offset, long length, int peer, int tag) {
        int process = members.processes[peer];
        int theirs = contexts.of(members.contexts[peer], Contexts.COLLECTIVES);
        return messages.inject(buffer, offset, length, process, theirs, rank, tag)
                ? null
                : messages.send(buffer, offset, length, process, theirs, rank, tag, Messages.STANDARD);
    }

    @Override
    public Operation receive(MemorySegment buffer, long offset, long length, int peer, int tag) {
        return messages.receive(buffer, offset, length, members.processes[peer], context, peer, tag);
    }

    @Override
    public long test(Operation transfer) {
        if (!transfer.isDone()) {
            return PENDING;
        }
        FabricException error = transfer.error();
        long length = transfer.length();
        transfer.release();
        if (error != null) {
            throw error;
        }
        return length;
    }

    /** The session makes progress between its tests, once for all groups, so only a provider that waits needs any here. */
    @Override
    public void progress(boolean waiting) {
        if (waiting) {
            job.pause(0);
        }
    }
}
