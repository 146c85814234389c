package mpi;

import dev.weft.api.Collectives;
import dev.weft.job.Messages;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a {@link Comm} refers to. */
final class Communicator {
    static final Attributes.Keys KEYS = new Attributes.Keys();

    final Session session;
    final int rank;
    final int context;
    final int largestTag;
    final Members local;

    /** Whom ranks in calls name: the other group of an intercommunicator, or else {@link #local}. */
    final Members peers;

    final Attributes attributes = new Attributes(KEYS);

    /** The connections through ports that this one relies on. */
    final List<Tie> ties = new ArrayList<>();

    Errhandler errhandler = Errhandler.INITIAL;
    String name = "";

    @Nullable
    Topology topology;

    /** What the hints add to the mode of each send. */
    int sendMode;

    private final Map<String, String> hints = new LinkedHashMap<>();
    private @Nullable Collectives collectives;
    private @Nullable Call blockingCall;
    private int exchanges;

    Communicator(Session session, int rank, Members local, Members peers) {
        this.session = session;
        this.rank = rank;
        this.local = local;
        this.peers = peers;
        context = local.contexts[rank];
        largestTag = session.messages.largestTag();
    }

    static Communicator world(Session session) {
        int[] contexts = new int[session.job.size()];
        Arrays.fill(contexts, Contexts.WORLD);
        return named(
                "MPI_COMM_WORLD",
                session,
                session.self(),
                new Members(IntStream.range(0, contexts.length).toArray(), contexts));
    }

    static Communicator self(Session session) {
        return named("MPI_COMM_SELF", session, 0, new Members(new int[] {session.self()}, new int[] {Contexts.SELF}));
    }

    private static Communicator named(String name, Session session, int rank, Members members) {
        Communicator made = new Communicator(session, rank, members, members);
        made.name = name;
        return made;
    }

    /** A new communicator that inherits the error handler. */
    Communicator derive(int newRank, Members newLocal, Members newPeers) throws MPIException {
        session.contexts.check(newLocal.contexts[newRank], newLocal.contexts);
        session.contexts.check(newLocal.contexts[newRank], newPeers.contexts);
        Communicator made = new Communicator(session, newRank, newLocal, newPeers);
        made.errhandler = errhandler;
        made.relyOn(ties);
        return made;
    }

    void relyOn(List<Tie> more) {
        more.forEach(tie -> ties.add(tie.retain()));
    }

    /** The context that this process receives one kind of message in. */
    int ownContext(int kind) {
        return session.contexts.of(context, kind);
    }

    int contextOf(int peer, int kind) {
        return session.contexts.of(peers.contexts[peer], kind);
    }

    boolean isInter() {
        return peers != local;
    }

    /** Passes an error to the handler, and returns what to throw. */
    MPIException raise(Exception cause) {
        return errhandler.raise(session, cause);
    }

    void checkTag(int tag) throws MPIException {
        if (tag < 0 || tag > largestTag) {
            throw new MPIException(MPI.ERR_TAG, "tag " + tag + " is not from 0 to " + largestTag);
        }
    }

    /** Returns whether this process is the root. */
    boolean isRoot(int root) throws MPIException {
        if (isInter() && (root == MPI.ROOT || root == MPI.PROC_NULL)) {
            return root == MPI.ROOT;
        }
        if (root < 0 || root >= peers.size()) {
            throw Checks.notARank(MPI.ERR_ROOT, "root", root, peers.size());
        }
        return !isInter() && root == rank;
    }

    synchronized void addHints(Map<String, String> more) {
        hints.putAll(more);
        sendMode = Boolean.parseBoolean(hints.get("eagain")) ? Messages.BOUNDED : Messages.STANDARD;
    }

    synchronized Map<String, String> hints() {
        return new LinkedHashMap<>(hints);
    }

    /** The collectives of the local group. Call them under the session's lock. */
    Collectives collectives() {
        if (collectives == null) {
            collectives = session.job.registry().openCollectives(new Channel(this));
        }
        return collectives;
    }

    /** Only one blocking collective runs at a time, so they all share one. */
    Call blockingCall() {
        if (blockingCall == null) {
            blockingCall = new Call(this);
        }
        return blockingCall;
    }

    /** Every member counts the same exchanges, so the count tells their messages apart. */
    int nextExchangeTag() {
        exchanges = exchanges == largestTag ? 0 : exchanges + 1;
        return exchanges;
    }

    /** What is under way goes on. */
    void close(boolean disconnect) {
        session.lock();
        try {
            if (collectives != null) {
                collectives.close();
            }
        } finally {
            session.unlock();
        }
        session.contexts.give(context);
        ties.forEach(tie -> tie.release(disconnect));
    }
}
