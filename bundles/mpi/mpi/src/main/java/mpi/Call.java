package mpi;

import dev.weft.api.Collectives;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One collective call: an operation of the local group, messages straight between peers, or both. A {@link Plan} checks
 * the arguments, and only then starts these.
 */
final class Call extends Activity {
    interface Plan {
        void start(Call call) throws MPIException;
    }

    final Communicator comm;
    final Staging staging = new Staging();

    private final List<Operation> transfers = new ArrayList<>();
    private boolean inGroup;
    private long ticket;
    private int tag;
    private @Nullable Plan afterGroup;
    private @Nullable Plan atEnd;

    Call(Communicator comm) {
        super(comm.session);
        this.comm = comm;
    }

    static void run(Communicator comm, Plan plan) throws MPIException {
        Call call = comm.blockingCall();
        call.begin(plan);
        call.await();
    }

    static Request start(Communicator comm, Plan plan) throws MPIException {
        Call call = new Call(comm);
        call.begin(plan);
        if (!call.poll()) {
            comm.session.keepMoving(call);
        }
        return new Request(comm, call);
    }

    private void begin(Plan plan) throws MPIException {
        restart();
        session.lock();
        try {
            plan.start(this);
        } catch (MPIException | RuntimeException e) {
            abandon();
            throw comm.raise(e);
        } finally {
            session.unlock();
        }
    }

    private void await() throws MPIException {
        try {
            session.await(this);
        } catch (RuntimeException e) {
            abandon();
            throw comm.raise(e);
        }
        MPIException failure = failure();
        if (failure != null) {
            throw comm.raise(failure);
        }
    }

    Collectives group() {
        return comm.collectives();
    }

    /** Makes an operation of {@link #group} part of this call. */
    void include(long started) {
        ticket = started;
        inGroup = true;
    }

    void afterGroup(Plan next) {
        afterGroup = next;
    }

    void atEnd(Plan last) {
        atEnd = last;
    }

    /** Comes before any {@link #send} or {@link #receive}, on every member, even one that has neither. */
    void beginExchange() {
        tag = comm.nextExchangeTag();
    }

    void send(Items items, int dest) {
        Operation send = dest == MPI.PROC_NULL
                ? null
                : Transfers.send(comm, items, dest, Contexts.EXCHANGES, tag, Messages.STANDARD);
        if (send != null) {
            transfers.add(send);
        }
    }

    void receive(Items items, int source) {
        if (source != MPI.PROC_NULL) {
            transfers.add(Transfers.receive(comm, items, source, Contexts.EXCHANGES, tag));
        }
    }

    /** Sends to and receives from each peer, by rank. Either array may be empty. */
    void exchange(Items[] outgoing, Items[] incoming) {
        beginExchange();
        for (int peer = 0; peer < incoming.length; peer++) {
            receive(incoming[peer], peer);
        }
        for (int peer = 0; peer < outgoing.length; peer++) {
            send(outgoing[peer], peer);
        }
    }

    @Override
    boolean advance() throws MPIException {
        try {
            if (inGroup) {
                if (!group().test(ticket)) {
                    return false;
                }
                inGroup = false;
                take(afterGroup);
            }
            while (!transfers.isEmpty()) {
                if (!transfers.getLast().isDone()) {
                    return false;
                }
                Transfers.finish(transfers.removeLast());
            }
            take(atEnd);
            afterGroup = atEnd = null;
            staging.deliver();
            return true;
        } catch (MPIException | RuntimeException | Error e) {
            abandon();
            throw e;
        }
    }

    private void take(@Nullable Plan step) throws MPIException {
        if (step != null) {
            step.start(this);
        }
    }

    private void abandon() {
        for (Operation transfer : transfers) {
            Transfers.cancel(session, transfer);
            transfer.release();
        }
        transfers.clear();
        staging.abandon();
        inGroup = false;
        afterGroup = atEnd = null;
    }
}
