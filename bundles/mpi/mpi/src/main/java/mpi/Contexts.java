package mpi;

import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * The contexts in which this process receives. Each member of a communicator picks its own and tells the others, so
 * making one needs no vote, and threads that make several at once cannot clash.
 */
final class Contexts {
    /** A communicator has a context for each of these kinds of message. */
    static final int PROGRAM = 0, COLLECTIVES = 1, EXCHANGES = 2, CONSTRUCTION = 3;

    private static final int KINDS = 4;

    static final int WORLD = 0, SELF = 1, NONE_LEFT = -1;

    private final BitSet taken = new BitSet();
    private final int capacity;
    private int next;

    Contexts(int largest) {
        capacity = (int) Math.min((largest + 1L) / KINDS, 1 << 20);
        taken.set(0, 2);
    }

    /** Communicators get consecutive numbers, since the job spreads those over its virtual interfaces. */
    int of(int first, int kind) {
        return first + kind * capacity;
    }

    /** Goes round, so that a receive that outlives its communicator has long to end before the context is used again. */
    synchronized int take() {
        int free = taken.nextClearBit(next);
        if (free >= capacity) {
            free = taken.nextClearBit(0);
        }
        if (free >= capacity) {
            return NONE_LEFT;
        }
        taken.set(free);
        next = free + 1;
        return free;
    }

    synchronized void give(int context) {
        if (context != NONE_LEFT) {
            taken.clear(context);
        }
    }

    /** Every member sees the same choices, so all fail together. */
    void check(int own, int[] chosen) throws MPIException {
        if (IntStream.of(chosen).anyMatch(context -> context == NONE_LEFT)) {
            give(own);
            throw new MPIException(
                    MPI.ERR_SYSRESOURCE, "a member has " + capacity + " communicators already; free some");
        }
    }
}
