package mpi;

import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes communicators from the members of others. Each member picks a context, and learns what the rest picked. */
final class Construction {
    private Construction() {}

    /** Starts a duplicate, and hands it over at the end of the call. */
    static void duplicate(Call call, Map<String, String> hints, Consumer<Communicator> result) throws MPIException {
        Communicator old = call.comm;
        int[] own = {old.session.contexts.take()};
        Members local = new Members(old.local.processes, new int[old.local.size()]);
        Members peers = old.isInter() ? new Members(old.peers.processes, new int[old.peers.size()]) : local;
        Attributes attributes = new Attributes(Communicator.KEYS);
        old.attributes.copyTo(attributes);
        share(call, own, local.contexts, peers.contexts);
        call.atEnd(_ -> {
            Communicator made = old.derive(old.rank, local, peers);
            made.topology = old.topology;
            made.addHints(hints);
            attributes.copyTo(made.attributes);
            result.accept(made);
        });
    }

    /** Gathers every member's numbers, and in an intercommunicator every peer's too. */
    private static void share(Call call, int[] own, int[] ofLocal, int[] ofPeers) throws MPIException {
        call.include(call.group()
                .allgather(
                        MemorySegment.ofArray(own),
                        0,
                        MemorySegment.ofArray(ofLocal),
                        0,
                        (long) own.length * Integer.BYTES));
        if (call.comm.isInter()) {
            Rootless.allGather(call, false, own, own.length, MPI.INT, ofPeers, own.length, MPI.INT);
        }
    }

    /** The local group, each member with a new context. */
    static Members renew(Communicator comm) throws MPIException {
        int[] own = {comm.session.contexts.take()}, contexts = new int[comm.local.size()];
        Call.run(comm, call -> share(call, own, contexts, contexts));
        return new Members(comm.local.processes, contexts);
    }

    static @Nullable Communicator split(Communicator comm, int color, int key) throws MPIException {
        return split(comm, color, key, _ -> true);
    }

    /** Joins the ranks of this one's colour whose processes pass the test. Returns null for {@code MPI.UNDEFINED}. */
    static @Nullable Communicator split(Communicator comm, int color, int key, IntPredicate together)
            throws MPIException {
        if (color < 0 && color != MPI.UNDEFINED) {
            throw comm.raise(
                    new MPIException(MPI.ERR_ARG, "colour " + color + " is negative, and is not MPI.UNDEFINED"));
        }
        int[] own = {color, key, color == MPI.UNDEFINED ? Contexts.NONE_LEFT : comm.session.contexts.take()};
        int[] all = new int[own.length * comm.local.size()];
        Call.run(comm, call -> share(call, own, all, all));
        if (color == MPI.UNDEFINED) {
            return null;
        }
        List<Integer> ranks = IntStream.range(0, comm.local.size())
                .filter(rank -> all[3 * rank] == color && together.test(comm.local.processes[rank]))
                .boxed()
                .sorted(Comparator.comparingInt(rank -> all[3 * rank + 1]))
                .toList();
        Members members = new Members(
                ranks.stream().mapToInt(rank -> comm.local.processes[rank]).toArray(),
                ranks.stream().mapToInt(rank -> all[3 * rank + 2]).toArray());
        return comm.derive(ranks.indexOf(comm.rank), members, members);
    }

    /** The first ranks, with a topology. */
    static @Nullable Communicator arrange(Communicator comm, int size, Topology topology) throws MPIException {
        return with(topology, split(comm, comm.rank < size ? 0 : MPI.UNDEFINED, 0));
    }

    static @Nullable Communicator with(Topology topology, @Nullable Communicator made) {
        if (made != null) {
            made.topology = topology;
        }
        return made;
    }

    /** Every rank calls this. They may name different groups that have no member in common. */
    static @Nullable Communicator create(Communicator comm, Group group) throws MPIException {
        int[] ranks = ranksIn(comm, group);
        int rank = Group.rankOf(comm.rank, ranks);
        return split(comm, rank == MPI.UNDEFINED ? MPI.UNDEFINED : ranks[0], rank);
    }

    /** Only the group's members call this. Its first collects the contexts, and hands them out. */
    static @Nullable Communicator createAmong(Communicator comm, Group group, int tag) throws MPIException {
        comm.checkTag(tag);
        int[] ranks = ranksIn(comm, group);
        int rank = Group.rankOf(comm.rank, ranks);
        if (rank == MPI.UNDEFINED) {
            return null;
        }
        IntBuffer contexts = IntBuffer.allocate(ranks.length).put(0, comm.session.contexts.take());
        if (rank == 0) {
            for (int i = 1; i < ranks.length; i++) {
                receive(comm, Items.of(contexts.slice(i, 1), 1, MPI.INT, true), ranks[i], tag);
            }
            for (int i = 1; i < ranks.length; i++) {
                PointToPoint.awaitSend(
                        comm, send(comm, Items.of(contexts, ranks.length, MPI.INT, false), ranks[i], tag));
            }
        } else {
            PointToPoint.awaitSend(comm, send(comm, Items.of(contexts, 1, MPI.INT, false), ranks[0], tag));
            receive(comm, Items.of(contexts, ranks.length, MPI.INT, true), ranks[0], tag);
        }
        Members members = new Members(Group.processesOf(group), contexts.array());
        return comm.derive(rank, members, members);
    }

    static Communicator merge(Communicator inter, boolean high) throws MPIException {
        // If both groups say the same, their first ranks draw lots.
        long lot = new SecureRandom().nextLong();
        int[] own = {inter.session.contexts.take(), high ? 1 : 0, (int) (lot >> 32), (int) lot};
        int[] ours = new int[own.length * inter.local.size()], theirs = new int[own.length * inter.peers.size()];
        Call.run(inter, call -> share(call, own, ours, theirs));
        boolean first = Arrays.compare(ours, 1, own.length, theirs, 1, own.length) < 0;
        int[] all = first ? concat(ours, theirs) : concat(theirs, ours);
        Members members = new Members(
                first
                        ? concat(inter.local.processes, inter.peers.processes)
                        : concat(inter.peers.processes, inter.local.processes),
                IntStream.range(0, all.length / own.length)
                        .map(rank -> all[rank * own.length])
                        .toArray());
        return inter.derive(first ? inter.rank : inter.peers.size() + inter.rank, members, members);
    }

    static @Nullable Operation send(Communicator comm, Items items, int dest, int tag) {
        return Transfers.send(comm, items, dest, Contexts.CONSTRUCTION, tag, Messages.STANDARD);
    }

    static void receive(Communicator comm, Items items, int source, int tag) throws MPIException {
        PointToPoint.awaitReceive(comm, Transfers.receive(comm, items, source, Contexts.CONSTRUCTION, tag));
    }

    static int[] ranksIn(Communicator comm, Group group) throws MPIException {
        int[] ranks = Group.translateRanks(
                group, IntStream.range(0, Group.processesOf(group).length).toArray(), new Group(comm.local.processes));
        int stranger = Group.rankOf(MPI.UNDEFINED, ranks);
        if (stranger != MPI.UNDEFINED) {
            throw new MPIException(MPI.ERR_GROUP, "rank " + stranger + " of the group is not in the communicator");
        }
        return ranks;
    }

    private static int[] concat(int[] first, int[] second) {
        return IntStream.concat(IntStream.of(first), IntStream.of(second)).toArray();
    }
}
