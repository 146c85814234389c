package dev.weft.job.core;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.job.Messages;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one lane knows of each process. */
final class Peers {
    private final AddressVector vector;
    private final int context;
    private long[] numbers = {};
    private int[] processes = {};
    private final List<State> states = new ArrayList<>();
    private int count;

    /** The protocols' accounts with one process. */
    static final class State {
        int sentSequence;
        int expectedSequence;
        final Map<Integer, MemorySegment> early = new HashMap<>();
        final OpQueue awaitingMatch = new OpQueue();
        boolean watched;
        long heldThere;
        long freedHere;
    }

    /** @param context which of a peer's receive contexts this lane sends to */
    Peers(AddressVector vector, int context) {
        this.vector = vector;
        this.context = context;
    }

    long insert(Address address) {
        return vector.insert(address);
    }

    /** Makes a peer the next process. */
    void add(long peer) {
        if (count == numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * count + 8);
        }
        if (peer >= processes.length) {
            int known = processes.length;
            processes = Arrays.copyOf(processes, Math.toIntExact(2 * peer + 8));
            Arrays.fill(processes, known, processes.length, -1);
        }
        processes[(int) peer] = count;
        states.add(new State());
        numbers[count++] = AddressVector.receiveContext(peer, context);
    }

    long destination(int process) {
        if (process < 0 || process >= count) {
            throw new IllegalArgumentException("process " + process + " is not between 0 and " + (count - 1));
        }
        return numbers[process];
    }

    long source(int process) {
        return process == Messages.ANY ? AddressVector.ANY : (int) destination(process);
    }

    /** The process that a completion names, or -1. */
    int process(long peer) {
        return (int) peer >= 0 && (int) peer < processes.length ? processes[(int) peer] : -1;
    }

    State state(int process) {
        return states.get(process);
    }
}
