package mpi;

import dev.weft.api.FabricException;
import dev.weft.job.Access;
import dev.weft.job.Exposure;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Win} refers to: each rank's memory, and a communicator of its own, which also holds the error handler. */
final class Window {
    /** What each rank tells the others: its memory, its unit, and then where its control words are. */
    private static final int ADDRESS = 0, KEY = 1, SIZE = 2, UNIT = 3, CONTROL_ADDRESS = 4, CONTROL_KEY = 5, FACTS = 6;

    /** The control words are two locks and, in a dynamic window, the table of what is attached. */
    static final long EPOCH_LOCK = 0, ACCUMULATE_LOCK = RemoteLock.BYTES, TABLE = 2L * RemoteLock.BYTES;

    /** With more under way, a new operation waits, so that an epoch of any length takes bounded memory. */
    private static final int MOST_OUTSTANDING = 1024;

    final Communicator comm;
    final Access access;
    final Epochs epochs;
    final @Nullable Attachments attachments;
    final @Nullable Buffer base;

    volatile boolean allowsLocks;

    private final long[] facts;
    private final List<Runnable> releases = new ArrayList<>();

    /** Every rank calls this. Null memory makes the window dynamic. */
    Window(Communicator parent, @Nullable Buffer base, @Nullable MemorySegment memory, long unit, @Nullable Info info)
            throws MPIException {
        if (parent.isInter()) {
            throw new MPIException(MPI.ERR_COMM, "a window needs an intracommunicator");
        }
        this.base = base;
        Members members = Construction.renew(parent);
        comm = parent.derive(parent.rank, members, members);
        comm.errhandler = Errhandler.INITIAL;
        addHints(Info.pairsOf(info));
        MemorySegment control = Arena.ofAuto().allocate(TABLE + (memory == null ? Attachments.BYTES : 0), Long.BYTES);
        attachments = memory == null ? new Attachments(comm.session.job, control.asSlice(TABLE)) : null;
        long[] own = new long[FACTS];
        own[UNIT] = unit;
        expose(control, own, CONTROL_ADDRESS, CONTROL_KEY);
        if (memory != null && memory.byteSize() > 0) {
            expose(memory, own, ADDRESS, KEY);
            own[SIZE] = memory.byteSize();
        }
        long[] all = new long[FACTS * members.size()];
        Call.run(comm, call -> Rootless.allGather(call, false, own, FACTS, MPI.LONG, all, FACTS, MPI.LONG));
        facts = all;
        access = comm.session.job.openAccess();
        epochs = new Epochs(members.size());
    }

    private void expose(MemorySegment memory, long[] own, int address, int key) {
        Exposure exposure = comm.session.job.expose(memory);
        atClose(exposure::close);
        own[address] = exposure.address();
        own[key] = exposure.key();
    }

    void addHints(Map<String, String> hints) {
        comm.addHints(hints);
        allowsLocks = !Boolean.parseBoolean(comm.hints().get("no_locks"));
    }

    void atClose(Runnable release) {
        releases.add(release);
    }

    int size() {
        return comm.local.size();
    }

    int process(int rank) {
        return comm.local.processes[rank];
    }

    long bytes(int rank) {
        return facts[rank * FACTS + SIZE];
    }

    long unit(int rank) {
        return facts[rank * FACTS + UNIT];
    }

    long controlAddress(int rank) {
        return facts[rank * FACTS + CONTROL_ADDRESS];
    }

    long controlKey(int rank) {
        return facts[rank * FACTS + CONTROL_KEY];
    }

    /** Finds the first {@code length} bytes of so many items at a rank, all of which must lie in its window. */
    Target locate(int rank, int displacement, int count, Layout layout, long length) throws MPIException {
        long start = displacement * unit(rank);
        long first = start + layout.first(count), end = start + layout.end(count);
        if (attachments != null) {
            return Attachments.locate(this, rank, first, end).narrow(start, count, layout, length);
        }
        if (displacement < 0 || first < 0 || end > bytes(rank)) {
            throw new MPIException(
                    MPI.ERR_DISP,
                    "displacement " + displacement + " and count " + count + " need bytes " + first + " to " + end
                            + " of the window of rank " + rank + ", which has " + bytes(rank));
        }
        return new Target(process(rank), facts[rank * FACTS + ADDRESS], facts[rank * FACTS + KEY], null)
                .narrow(start, count, layout, length);
    }

    void awaitRoom() {
        for (int idle = 0; access.outstanding(Messages.ANY) >= MOST_OUTSTANDING; ) {
            idle = comm.session.pause(idle);
        }
    }

    /** Waits for one of the library's own operations. */
    void finish(Operation operation) {
        comm.session.await(operation);
        Transfers.finish(operation);
    }

    /** Ends the operations to a process, or to {@link Messages#ANY}, here and there. Returns the first failure. */
    @Nullable
    FabricException flush(int process) {
        comm.session.progress(); // a rank that only flushes must still serve the others
        for (int idle = 0; access.outstanding(process) > 0; ) {
            idle = comm.session.pause(idle);
        }
        comm.session.advanceBackground(); // unpacks what has been fetched
        return access.takeError();
    }

    void barrier() throws MPIException {
        Call.run(comm, call -> call.include(call.group().barrier()));
    }

    /** No rank may have anything under way. */
    void close() {
        access.close();
        if (attachments != null) {
            attachments.detachAll();
        }
        releases.forEach(Runnable::run);
        comm.close(false);
    }
}
