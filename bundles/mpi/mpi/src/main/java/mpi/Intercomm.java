package mpi;

import org.jspecify.annotations.Nullable;

/** A communicator between two groups. Ranks in its calls are those of the other group. */
public final class Intercomm extends Comm {
    Intercomm(@Nullable Communicator core) {
        super(core);
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    @Override
    public Intercomm dup() throws MPIException {
        return duplicate(new Intercomm(null), null, true);
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return duplicate(new Intercomm(null), null, false);
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        return duplicate(new Intercomm(null), info, true);
    }

    public int getRemoteSize() throws MPIException {
        return open().peers.size();
    }

    public Group getRemoteGroup() throws MPIException {
        return new Group(open().peers.processes);
    }

    /** The group that passes {@code high} gets the later ranks. */
    public Intracomm merge(boolean high) throws MPIException {
        return handled(comm -> new Intracomm(Construction.merge(comm, high)));
    }

    /** Always one that {@link #isNull}, since no process is spawned. */
    public static Intercomm getParent() throws MPIException {
        Session.current();
        return new Intercomm(null);
    }
}
