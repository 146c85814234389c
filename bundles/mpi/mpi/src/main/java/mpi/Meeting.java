package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weft.job.Job;
import dev.weft.job.Operation;
import dev.weft.job.Ports;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes an intercommunicator of two groups, whose leaders meet over a third communicator or at a port. */
final class Meeting {
    /** How a leader greets the other for its group, and gets that one's greeting. */
    private interface Swap {
        byte[] greet(Members local) throws MPIException;
    }

    private static final int LONGEST_GREETING = 16 << 20;

    private final Intracomm comm;
    private final Communicator core;
    private final int leader;
    private final Members local;
    private final int theirLeader;
    private final int[] theirContexts;
    private final int[] theirProcesses;
    private final byte[] theirDescription;

    private Meeting(Intracomm comm, int leader, Swap swap) throws MPIException {
        this.comm = comm;
        this.leader = leader;
        core = comm.open();
        Checks.rank(leader, core.local.size());
        local = Construction.renew(core);
        try {
            ByteBuffer theirs = ByteBuffer.wrap(fromLeader(() -> swap.greet(local)));
            theirLeader = theirs.getInt();
            int size = theirs.getInt();
            if (size < 1 || size > theirs.remaining() / (2 * Integer.BYTES)) {
                throw new MPIException(MPI.ERR_PORT, "the other side is no MPI program of Weft's");
            }
            theirContexts = IntStream.range(0, size).map(_ -> theirs.getInt()).toArray();
            theirProcesses = IntStream.range(0, size).map(_ -> theirs.getInt()).toArray();
            theirDescription = Arrays.copyOfRange(theirs.array(), theirs.position(), theirs.limit());
        } catch (MPIException | RuntimeException e) {
            core.session.contexts.give(local.contexts[core.rank]);
            throw e;
        }
    }

    /** Only the leader uses {@code bridge}, {@code remoteLeader} and {@code tag}. */
    static Communicator over(Comm bridge, Intracomm comm, int leader, int remoteLeader, int tag) throws MPIException {
        Meeting meeting = new Meeting(comm, leader, local -> {
            Communicator over = bridge.open();
            Job job = over.session.job;
            Checks.rank(remoteLeader, over.peers.size());
            // Ranks of one job know each other, and some jobs cannot describe themselves.
            boolean kin = IntStream.concat(
                            IntStream.of(local.processes), IntStream.of(over.peers.processes[remoteLeader]))
                    .allMatch(process -> process < job.size());
            kin &= swap(over, new byte[kin ? 0 : 1], remoteLeader, tag).length == 0;
            return swap(over, greeting(leader, local, kin ? null : job.ports()), remoteLeader, tag);
        });
        boolean described = meeting.theirDescription.length > 0;
        Communicator inter = meeting.seal(
                described ? meeting.core.session.job.ports().admit(meeting.theirDescription) : meeting.theirProcesses);
        if (bridge.core != null) {
            inter.relyOn(bridge.core.ties);
        }
        return inter;
    }

    /** Only the root uses {@code port}. */
    static Communicator at(@Nullable String port, Intracomm comm, int root, boolean accepting) throws MPIException {
        Ports ports = comm.open().session.job.ports();
        comm.open().isRoot(root);
        Meeting meeting = new Meeting(comm, root, local -> {
            try {
                byte[] greeting = greeting(root, local, ports);
                String name = requireNonNull(port, "the port is null");
                return accepting ? ports.accept(name, greeting) : ports.connect(name, greeting);
            } catch (RuntimeException e) {
                throw new MPIException(MPI.ERR_PORT, e.getMessage(), e);
            }
        });
        Ports.Connection connection = ports.join(meeting.theirDescription, accepting);
        Communicator inter = meeting.seal(connection.processes());
        inter.relyOn(List.of(new Tie(connection)));
        return inter;
    }

    /** The leader's rank, the number of members, their contexts and processes, and what another job needs to reach them. */
    private static byte[] greeting(int leader, Members local, @Nullable Ports ports) {
        byte[] description = ports == null ? new byte[0] : ports.describe(local.processes);
        ByteBuffer greeting = ByteBuffer.allocate((2 + 2 * local.size()) * Integer.BYTES + description.length)
                .putInt(leader)
                .putInt(local.size());
        IntStream.concat(IntStream.of(local.contexts), IntStream.of(local.processes))
                .forEach(greeting::putInt);
        return greeting.put(description).array();
    }

    /** Nobody may send until every member of both groups knows the other group, which only the leaders can tell each other. */
    private Communicator seal(int[] processes) throws MPIException {
        Communicator inter = core.derive(core.rank, local, new Members(processes, theirContexts));
        comm.barrier();
        fromLeader(() -> swap(inter, new byte[0], theirLeader, 0));
        return inter;
    }

    private interface Errand {
        byte[] run() throws MPIException;
    }

    /** Gives every member what the leader's errand brings, or its failure. */
    private byte[] fromLeader(Errand errand) throws MPIException {
        byte[] bytes = {};
        int[] outcome = {MPI.SUCCESS, 0};
        if (core.rank == leader) {
            try {
                bytes = errand.run();
            } catch (MPIException | RuntimeException e) {
                MPIException failure = Failures.of(e);
                outcome[0] = failure.getErrorClass();
                bytes = String.valueOf(failure.getMessage()).getBytes(UTF_8);
            }
            outcome[1] = bytes.length;
        }
        comm.bcast(outcome, outcome.length, MPI.INT, leader);
        bytes = Arrays.copyOf(bytes, checkedLength(outcome[1]));
        comm.bcast(bytes, bytes.length, MPI.BYTE, leader);
        if (outcome[0] != MPI.SUCCESS) {
            throw new MPIException(outcome[0], new String(bytes, UTF_8));
        }
        return bytes;
    }

    private static byte[] swap(Communicator over, byte[] ours, int peer, int tag) throws MPIException {
        Checks.rank(peer, over.peers.size());
        over.checkTag(tag);
        int[] length = {0};
        swap(over, Items.of(new int[] {ours.length}, 1, MPI.INT, false), Items.of(length, 1, MPI.INT, true), peer, tag);
        byte[] theirs = new byte[checkedLength(length[0])];
        swap(
                over,
                Items.of(ours, ours.length, MPI.BYTE, false),
                Items.of(theirs, theirs.length, MPI.BYTE, true),
                peer,
                tag);
        return theirs;
    }

    private static void swap(Communicator over, Items ours, Items theirs, int peer, int tag) throws MPIException {
        Operation send = Construction.send(over, ours, peer, tag);
        Construction.receive(over, theirs, peer, tag);
        PointToPoint.awaitSend(over, send);
    }

    private static int checkedLength(int length) throws MPIException {
        if (length < 0 || length > LONGEST_GREETING) {
            throw new MPIException(MPI.ERR_INTERN, "a greeting cannot have " + length + " bytes");
        }
        return length;
    }
}
