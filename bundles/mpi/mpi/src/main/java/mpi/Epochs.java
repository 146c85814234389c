package mpi;

import static java.util.Objects.requireNonNull;

import dev.weft.job.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which ranks of a window this one may reach at the moment, and by what right. Calls out of order are refused here. */
final class Epochs {
    enum Hold {
        SHARED,
        EXCLUSIVE,
        UNCHECKED
    }

    private final @Nullable Hold[] holds;
    private final BitSet started = new BitSet();
    private int held;
    private boolean holdsAll;
    private boolean fenced;
    private boolean accessing;
    private @Nullable List<Operation> exposure;

    Epochs(int size) {
        holds = new Hold[size];
    }

    synchronized void checkAccess(int rank) throws MPIException {
        if (holds[rank] == null && !(accessing ? started.get(rank) : fenced && held == 0)) {
            throw outOfOrder("rank " + rank + " is in no open epoch; call fence, start or lock first");
        }
    }

    synchronized void checkLocked(int rank) throws MPIException {
        if (holds[rank] == null) {
            throw outOfOrder("rank " + rank + " is not locked");
        }
    }

    synchronized void checkPassive() throws MPIException {
        if (held == 0) {
            throw outOfOrder("no rank is locked");
        }
    }

    /** For a fence, and for freeing. */
    synchronized void checkClosed() throws MPIException {
        checkNoAccess();
        checkNoExposure();
    }

    synchronized void fence(boolean opens) {
        fenced = opens;
    }

    synchronized void start(int[] ranks) throws MPIException {
        checkNoAccess();
        accessing = true;
        fenced = false;
        IntStream.of(ranks).forEach(started::set);
    }

    /** Returns the ranks that were started. */
    synchronized int[] complete() throws MPIException {
        if (!accessing) {
            throw outOfOrder("start has not been called");
        }
        int[] ranks = started.stream().toArray();
        started.clear();
        accessing = false;
        return ranks;
    }

    /** Returns the list for the receives that end the exposure. */
    synchronized List<Operation> post() throws MPIException {
        checkNoExposure();
        exposure = new ArrayList<>();
        return exposure;
    }

    synchronized List<Operation> exposure() throws MPIException {
        if (exposure == null) {
            throw outOfOrder("post has not been called");
        }
        return exposure;
    }

    synchronized void endExposure() {
        exposure = null;
    }

    synchronized void lock(int rank, Hold hold) throws MPIException {
        if (accessing || holds[rank] != null) {
            throw outOfOrder(
                    accessing ? "start has been called, and complete has not" : "rank " + rank + " is locked already");
        }
        holds[rank] = hold;
        held++;
    }

    synchronized Hold unlock(int rank) throws MPIException {
        Hold hold = holds[rank];
        if (hold == null || holdsAll) {
            throw outOfOrder("rank " + rank + (holdsAll ? " was locked by lockAll" : " is not locked"));
        }
        holds[rank] = null;
        held--;
        return hold;
    }

    synchronized void lockAll(Hold hold) throws MPIException {
        checkNoAccess();
        Arrays.fill(holds, hold);
        held = holds.length;
        holdsAll = true;
    }

    synchronized Hold unlockAll() throws MPIException {
        if (!holdsAll) {
            throw outOfOrder("lockAll has not been called");
        }
        Hold hold = requireNonNull(holds[0]);
        Arrays.fill(holds, null);
        held = 0;
        holdsAll = false;
        return hold;
    }

    private void checkNoAccess() throws MPIException {
        if (accessing || held > 0) {
            throw outOfOrder(
                    accessing
                            ? "start has been called, and complete has not"
                            : "the window is still locked at " + held + " of its ranks");
        }
    }

    private void checkNoExposure() throws MPIException {
        if (exposure != null) {
            throw outOfOrder("post has been called, and waitFor has not");
        }
    }

    private static MPIException outOfOrder(String what) {
        return new MPIException(MPI.ERR_RMA_SYNC, what);
    }
}
