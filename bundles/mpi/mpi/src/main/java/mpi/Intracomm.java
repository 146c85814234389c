package mpi;

import dev.weft.job.Job;
import org.jspecify.annotations.Nullable;

/** A communicator within one group. A rank that a new one leaves out gets one that {@link #isNull}. Ranks are never reordered. */
public class Intracomm extends ScanCalls {
    Intracomm(@Nullable Communicator core) {
        super(core);
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    public Intracomm dup() throws MPIException {
        return duplicate(new Intracomm(null), null, true);
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return duplicate(new Intracomm(null), null, false);
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return duplicate(new Intracomm(null), info, true);
    }

    public final Intracomm split(int colour, int key) throws MPIException {
        return handled(comm -> new Intracomm(Construction.split(comm, colour, key)));
    }

    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        return handled(comm -> {
            if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
                throw new MPIException(
                        MPI.ERR_ARG, "split type " + splitType + " is neither Comm.TYPE_SHARED nor MPI.UNDEFINED");
            }
            Job job = comm.session.job;
            return new Intracomm(
                    Construction.split(comm, splitType, key, process -> job.node(process) == job.node(job.rank())));
        });
    }

    public final Intracomm create(Group group) throws MPIException {
        return handled(comm -> new Intracomm(Construction.create(comm, group)));
    }

    /** Only the group's members need call this. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return handled(comm -> new Intracomm(Construction.createAmong(comm, group, tag)));
    }

    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return handled(comm -> {
            Grid grid = new Grid(dims, periods, getSize());
            return new CartComm(Construction.arrange(comm, grid.size, grid));
        });
    }

    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return handled(
                comm -> new GraphComm(Construction.arrange(comm, index.length, new Graph(index, edges, getSize()))));
    }

    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights, Info info, boolean reorder)
            throws MPIException {
        return handled(comm -> new GraphComm(Construction.arrange(
                comm,
                getSize(),
                new DistGraph.Edges(getSize(), sources, degrees, destinations, weights).distribute(this))));
    }

    public final GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    public final GraphComm createDistGraphAdjacent(
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights,
            Info info,
            boolean reorder)
            throws MPIException {
        return handled(comm -> new GraphComm(Construction.arrange(
                comm, getSize(), DistGraph.adjacent(getSize(), sources, sourceWeights, destinations, destWeights))));
    }

    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
    }

    /** The name holds a secret, and admits whoever has it. */
    public static String openPort() throws MPIException {
        return MPI.COMM_SELF.handled(comm -> comm.session.job.ports().open());
    }

    public static String openPort(Info info) throws MPIException {
        return openPort();
    }

    public static void closePort(String name) throws MPIException {
        try {
            Session.current().job.ports().close(name);
        } catch (RuntimeException e) {
            throw new MPIException(MPI.ERR_PORT, e.getMessage(), e);
        }
    }

    public final Intercomm accept(@Nullable String port, int root) throws MPIException {
        return handled(_ -> new Intercomm(Meeting.at(port, this, root, true)));
    }

    public final Intercomm accept(@Nullable String port, Info info, int root) throws MPIException {
        return accept(port, root);
    }

    public final Intercomm connect(@Nullable String port, int root) throws MPIException {
        return handled(_ -> new Intercomm(Meeting.at(port, this, root, false)));
    }

    public final Intercomm connect(@Nullable String port, Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /** Lets this user's processes find the port, on every host that shares the folder of names. */
    public static void publishName(String service, String port) throws MPIException {
        Session.current().names.publish(service, port);
    }

    public static void publishName(String service, Info info, String port) throws MPIException {
        publishName(service, port);
    }

    public static void unpublishName(String service, String port) throws MPIException {
        Session.current().names.unpublish(service);
    }

    public static void unpublishName(String service, Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    public static String lookupName(String service) throws MPIException {
        return Session.current().names.lookup(service);
    }

    public static String lookupName(String service, Info info) throws MPIException {
        return lookupName(service);
    }
}
