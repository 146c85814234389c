package mpi;

import dev.weft.api.FabricException;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Epochs.Hold;
import org.jspecify.annotations.Nullable;

/** A window's epochs. The call that ends or flushes one throws the first failure of its operations, after doing its work. */
abstract class WinSyncCalls extends WinAccessCalls {
    private static final int POSTED = 0, COMPLETED = 1;

    WinSyncCalls() {}

    /** Every rank calls this. It ends all ranks' operations, and opens the next epoch unless it is told {@code MPI.MODE_NOSUCCEED}. */
    public void fence(int assertion) throws MPIException {
        act(window -> {
            checkAssertion(assertion, MPI.MODE_NOSTORE | MPI.MODE_NOPUT | MPI.MODE_NOPRECEDE | MPI.MODE_NOSUCCEED);
            window.epochs.checkClosed();
            FabricException failure = window.flush(Messages.ANY);
            window.barrier();
            window.epochs.fence((assertion & MPI.MODE_NOSUCCEED) == 0);
            report(failure);
        });
    }

    /** Lets the group's members reach this rank, until {@link #waitFor} or {@link #test} has seen them all complete. */
    public void post(Group group, int assertion) throws MPIException {
        act(window -> {
            checkAssertion(assertion, MPI.MODE_NOCHECK | MPI.MODE_NOSTORE | MPI.MODE_NOPUT);
            int[] origins = ranksOf(window, group);
            List<Operation> completions = window.epochs.post();
            for (int origin : origins) {
                completions.add(listen(window, origin, COMPLETED));
                signal(window, origin, POSTED);
            }
        });
    }

    /** Waits until each member of the group has posted. */
    public void start(Group group, int assertion) throws MPIException {
        act(window -> {
            checkAssertion(assertion, MPI.MODE_NOCHECK);
            int[] targets = ranksOf(window, group);
            window.epochs.start(targets);
            for (int target : targets) {
                window.finish(listen(window, target, POSTED));
            }
        });
    }

    public void complete() throws MPIException {
        act(window -> {
            int[] targets = window.epochs.complete();
            FabricException failure = window.flush(Messages.ANY);
            for (int target : targets) {
                signal(window, target, COMPLETED);
            }
            report(failure);
        });
    }

    public void waitFor() throws MPIException {
        act(window -> {
            for (List<Operation> completions = window.epochs.exposure(); !completions.isEmpty(); ) {
                window.finish(completions.removeLast());
            }
            window.epochs.endExposure();
        });
    }

    public boolean test() throws MPIException {
        boolean ended = query(window -> {
            window.comm.session.progress();
            return window.epochs.exposure().stream().allMatch(Operation::isDone);
        });
        if (ended) {
            waitFor();
        }
        return ended;
    }

    /** Returns once the lock is held. Ranks get it in the order in which they asked. */
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        act(window -> {
            if (lockType != MPI.LOCK_SHARED && lockType != MPI.LOCK_EXCLUSIVE) {
                throw new MPIException(
                        MPI.ERR_LOCKTYPE,
                        "lock type " + lockType + " is neither MPI.LOCK_SHARED nor MPI.LOCK_EXCLUSIVE");
            }
            Hold hold = holdOf(window, lockType, assertion);
            if (isRank(window, rank)) {
                window.epochs.lock(rank, hold);
                acquire(window, rank, hold);
            }
        });
    }

    public void unlock(int rank) throws MPIException {
        act(window -> {
            if (isRank(window, rank)) {
                Hold hold = window.epochs.unlock(rank);
                FabricException failure = window.flush(window.process(rank));
                release(window, rank, hold);
                report(failure);
            }
        });
    }

    /** Takes a shared lock on each rank. That is done in their order, so that two callers cannot wait for each other. */
    public void lockAll(int assertion) throws MPIException {
        act(window -> {
            Hold hold = holdOf(window, MPI.LOCK_SHARED, assertion);
            window.epochs.lockAll(hold);
            IntStream.range(0, window.size()).forEach(rank -> acquire(window, rank, hold));
        });
    }

    public void unlockAll() throws MPIException {
        act(window -> {
            Hold hold = window.epochs.unlockAll();
            FabricException failure = window.flush(Messages.ANY);
            IntStream.range(0, window.size()).forEach(rank -> release(window, rank, hold));
            report(failure);
        });
    }

    public void flush(int targetRank) throws MPIException {
        act(window -> {
            if (isRank(window, targetRank)) {
                window.epochs.checkLocked(targetRank);
                report(window.flush(window.process(targetRank)));
            }
        });
    }

    public void flushAll() throws MPIException {
        act(window -> {
            window.epochs.checkPassive();
            report(window.flush(Messages.ANY));
        });
    }

    /** The same as {@link #flush}. */
    public void flushLocal(int targetRank) throws MPIException {
        flush(targetRank);
    }

    public void flushLocalAll() throws MPIException {
        flushAll();
    }

    /** Serves other ranks' operations, so a loop that watches the window's memory must call it. */
    public void sync() throws MPIException {
        act(window -> window.comm.session.progress());
        VarHandle.fullFence();
    }

    static void report(@Nullable FabricException failure) {
        if (failure != null) {
            throw failure;
        }
    }

    private static Hold holdOf(Window window, int lockType, int assertion) throws MPIException {
        checkAssertion(assertion, MPI.MODE_NOCHECK);
        if (!window.allowsLocks) {
            throw new MPIException(MPI.ERR_RMA_SYNC, "the window has the hint no_locks");
        }
        return assertion != 0 ? Hold.UNCHECKED : lockType == MPI.LOCK_SHARED ? Hold.SHARED : Hold.EXCLUSIVE;
    }

    private static void acquire(Window window, int rank, Hold hold) {
        if (hold != Hold.UNCHECKED) {
            RemoteLock.acquire(window, rank, Window.EPOCH_LOCK, hold == Hold.EXCLUSIVE);
        }
    }

    private static void release(Window window, int rank, Hold hold) {
        if (hold != Hold.UNCHECKED) {
            RemoteLock.release(window, rank, Window.EPOCH_LOCK, hold == Hold.EXCLUSIVE);
        }
    }

    private static Operation listen(Window window, int rank, int tag) {
        return Transfers.receive(window.comm, MemorySegment.NULL, 0, rank, Contexts.PROGRAM, tag);
    }

    private static void signal(Window window, int rank, int tag) {
        Operation send =
                Transfers.send(window.comm, MemorySegment.NULL, 0, rank, Contexts.PROGRAM, tag, Messages.STANDARD);
        if (send != null) {
            window.finish(send);
        }
    }

    private static boolean isRank(Window window, int rank) throws MPIException {
        if (rank != MPI.PROC_NULL) {
            Checks.rank(rank, window.size());
        }
        return rank != MPI.PROC_NULL;
    }

    private static int[] ranksOf(Window window, Group group) throws MPIException {
        return Construction.ranksIn(window.comm, group);
    }

    private static void checkAssertion(int assertion, int allowed) throws MPIException {
        if ((assertion & ~allowed) != 0) {
            throw new MPIException(
                    MPI.ERR_ASSERT, "assertion " + assertion + " has a mode that does not apply to this call");
        }
    }
}
