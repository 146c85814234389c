package mpi;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. */
public final class Group implements Freeable {
    /** Each member's number in the job's table of processes. Never changed. */
    private final int[] processes;

    private boolean freed;

    Group(int[] processes) {
        this.processes = processes;
    }

    static int[] processesOf(@Nullable Group group) throws MPIException {
        if (group == null || group.freed) {
            throw new MPIException(MPI.ERR_GROUP, "the group is null or freed");
        }
        return group.processes;
    }

    static int rankOf(int process, int[] processes) {
        for (int rank = 0; rank < processes.length; rank++) {
            if (processes[rank] == process) {
                return rank;
            }
        }
        return MPI.UNDEFINED;
    }

    static int compare(int[] first, int[] second) {
        if (Arrays.equals(first, second)) {
            return MPI.IDENT;
        }
        return ranks(first).keySet().equals(ranks(second).keySet()) ? MPI.SIMILAR : MPI.UNEQUAL;
    }

    private static Map<Integer, Integer> ranks(int[] processes) {
        Map<Integer, Integer> ranks = new HashMap<>();
        for (int rank = 0; rank < processes.length; rank++) {
            ranks.put(processes[rank], rank);
        }
        return ranks;
    }

    public int getSize() throws MPIException {
        return processesOf(this).length;
    }

    /** Returns {@code MPI.UNDEFINED} to a process that is no member. */
    public int getRank() throws MPIException {
        return rankOf(Session.current().self(), processesOf(this));
    }

    @Override
    public void free() throws MPIException {
        processesOf(this);
        freed = this != MPI.GROUP_EMPTY;
    }

    public boolean isNull() {
        return freed;
    }

    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        int[] from = processesOf(group1);
        Map<Integer, Integer> to = ranks(processesOf(group2));
        int[] translated = ranks1.clone();
        for (int i = 0; i < translated.length; i++) {
            if (ranks1[i] != MPI.PROC_NULL) {
                Checks.rank(ranks1[i], from.length);
                translated[i] = to.getOrDefault(from[ranks1[i]], MPI.UNDEFINED);
            }
        }
        return translated;
    }

    public static int compare(Group group1, Group group2) throws MPIException {
        return compare(processesOf(group1), processesOf(group2));
    }

    public static Group union(Group group1, Group group2) throws MPIException {
        return new Group(IntStream.concat(IntStream.of(processesOf(group1)), IntStream.of(processesOf(group2)))
                .distinct()
                .toArray());
    }

    public static Group intersection(Group group1, Group group2) throws MPIException {
        return filter(group1, group2, true);
    }

    public static Group difference(Group group1, Group group2) throws MPIException {
        return filter(group1, group2, false);
    }

    private static Group filter(Group group, Group by, boolean members) throws MPIException {
        Set<Integer> others = ranks(processesOf(by)).keySet();
        return new Group(IntStream.of(processesOf(group))
                .filter(process -> others.contains(process) == members)
                .toArray());
    }

    public Group incl(int[] ranks) throws MPIException {
        BitSet seen = new BitSet();
        for (int rank : ranks) {
            Checks.rank(rank, getSize());
            if (seen.get(rank)) {
                throw new MPIException(MPI.ERR_RANK, "rank " + rank + " is named twice");
            }
            seen.set(rank);
        }
        int[] all = processesOf(this);
        return new Group(IntStream.of(ranks).map(rank -> all[rank]).toArray());
    }

    public Group excl(int[] ranks) throws MPIException {
        return difference(this, incl(ranks));
    }

    /** Each range is a first rank, a last rank and a stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        IntStream.Builder ranks = IntStream.builder();
        for (int[] range : ranges) {
            Checks.entries("a range", range, 3);
            int first = range[0], last = range[1], stride = range[2];
            if (stride == 0 || (first != last && (first < last) != (stride > 0))) {
                throw new MPIException(
                        MPI.ERR_ARG, "stride " + stride + " does not lead from " + first + " to " + last);
            }
            for (long rank = first; stride > 0 ? rank <= last : rank >= last; rank += stride) {
                Checks.rank((int) rank, getSize());
                ranks.add((int) rank);
            }
        }
        return incl(ranks.build().toArray());
    }

    public Group rangeExcl(int[][] ranges) throws MPIException {
        return difference(this, rangeIncl(ranges));
    }
}
