package mpi;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group of processes, or two, with a space of messages of its own. */
public class Comm extends NeighborCalls implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: the ranks on one host. */
    public static final int TYPE_SHARED = 0;

    private Request request = new Request();

    Comm(@Nullable Communicator core) {
        this.core = core;
    }

    /** Fills a new handle with a duplicate of this communicator. Null stands for this one's hints. */
    final <T extends Comm> T duplicate(T copy, @Nullable Info info, boolean wait) throws MPIException {
        Comm handle = copy;
        Map<String, String> hints = info == null ? open().hints() : Info.pairsOf(info);
        Call.Plan plan = call -> Construction.duplicate(call, hints, made -> handle.core = made);
        if (wait) {
            run(plan);
        } else {
            handle.request = start(plan);
        }
        return copy;
    }

    /** The same as {@link #dup}, but a failure is an {@link IllegalStateException}. */
    @Override
    public Comm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public Comm dup() throws MPIException {
        return duplicate(new Comm(null), null, true);
    }

    /** The result can be used once its {@link #getRequest} has been waited for. */
    public Comm iDup() throws MPIException {
        return duplicate(new Comm(null), null, false);
    }

    public Comm dupWithInfo(Info info) throws MPIException {
        return duplicate(new Comm(null), info, true);
    }

    public final Request getRequest() {
        return request;
    }

    public final int getSize() throws MPIException {
        return open().local.size();
    }

    public final int getRank() throws MPIException {
        return open().rank;
    }

    public final Group getGroup() throws MPIException {
        return new Group(open().local.processes);
    }

    public final boolean isInter() throws MPIException {
        return open().isInter();
    }

    public final boolean isNull() {
        return core == null && request.isNull();
    }

    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        Communicator first = comm1.open(), second = comm2.open();
        if (first == second || first.isInter() != second.isInter()) {
            return first == second ? MPI.IDENT : MPI.UNEQUAL;
        }
        int groups = Math.max(
                Group.compare(first.local.processes, second.local.processes),
                Group.compare(first.peers.processes, second.peers.processes));
        return Math.max(groups, MPI.CONGRUENT);
    }

    /** What is under way goes on. */
    @Override
    public void free() throws MPIException {
        close(false);
    }

    /** Waits for every member, and then ends the connection through a port, unless another communicator uses it. */
    public final void disconnect() throws MPIException {
        close(true);
    }

    private void close(boolean disconnect) throws MPIException {
        handled(comm -> {
            if (equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF)) {
                throw new MPIException(MPI.ERR_COMM, "MPI.COMM_WORLD and MPI.COMM_SELF last until MPI.Finalize");
            }
            if (disconnect) {
                barrier();
            }
            core = null;
            comm.close(disconnect);
            return comm;
        });
    }

    /** Call this on the communicator that holds both leaders. Only they need a valid one. */
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        return localComm.handled(_ -> {
            if (!(localComm instanceof Intracomm intra)) {
                throw new MPIException(MPI.ERR_COMM, "the local communicator must be an intracommunicator");
            }
            return new Intercomm(Meeting.over(this, intra, localLeader, remoteLeader, tag));
        });
    }

    /** Returns {@code MPI.CART}, {@code MPI.GRAPH}, {@code MPI.DIST_GRAPH} or {@code MPI.UNDEFINED}. */
    public final int getTopology() throws MPIException {
        Topology topology = open().topology;
        return topology == null ? MPI.UNDEFINED : topology.kind();
    }

    public final void setInfo(Info info) throws MPIException {
        open().addHints(Info.pairsOf(info));
    }

    public final Info getInfo() throws MPIException {
        return new Info(open().hints());
    }

    public final void setName(String name) throws MPIException {
        open().name = name;
    }

    public final String getName() throws MPIException {
        return open().name;
    }

    public static int createKeyval() throws MPIException {
        return Communicator.KEYS.create();
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Communicator.KEYS.free(keyval);
    }

    /** Keeps the object itself, which duplicates share. */
    public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
        handled(comm -> {
            comm.attributes.set(keyval, value);
            return comm;
        });
    }

    /** Returns null if none is set. */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        Integer predefined = Environment.attribute(open().session, keyval);
        return predefined != null ? predefined : this.<@Nullable Object>handled(comm -> comm.attributes.get(keyval));
    }

    public final void deleteAttr(int keyval) throws MPIException {
        handled(comm -> {
            comm.attributes.delete(keyval);
            return comm;
        });
    }

    /** Ends the whole job, with this exit status. */
    public final void abort(int errorcode) throws MPIException {
        open().session.job.abort(errorcode, "the program called abort with code " + errorcode);
    }

    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        open().errhandler = requireNonNull(errhandler, "errhandler");
    }

    public final Errhandler getErrhandler() throws MPIException {
        return open().errhandler;
    }

    public void callErrhandler(int errorCode) throws MPIException {
        getErrhandler().call(open().session, errorCode);
    }
}
