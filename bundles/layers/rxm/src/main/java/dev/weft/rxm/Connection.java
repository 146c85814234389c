package dev.weft.rxm;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.spi.Caller;
import dev.weft.spi.ConnectionObserver;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One endpoint of the core, and what its end means. Once its peer is known to be gone it <em>drains</em>: it sends no
 * more, and reads what is left whether or not the sink has room. It outlives its link until all that is delivered.
 */
final class Connection implements ConnectionObserver {
    private static final Logger LOG = Log.of(RxmLayer.NAME, Log.Subsystem.EP_CTRL);

    /** How long a link waits for a draining connection, which may never see its end. */
    private static final int GRACE_TICKS = 10;

    final Inlet inlet;
    final Outlet outlet;

    private final Station station;
    private final Peer peer;
    private final Runnable attend = this::attend;
    private @Nullable Link link;
    private @Nullable EndpointDriver core;
    private @Nullable Greeting theirs;

    /** Why it takes no more operations. */
    private @Nullable FabricException failure;

    private boolean listed;
    private boolean ended;

    private int ticksDraining;

    Connection(Station station, Peer peer, @Nullable Link link) {
        this.station = station;
        this.peer = peer;
        this.link = link;
        outlet = new Outlet(station, this);
        inlet = new Inlet(station, this, new Unpacker(station, peer, outlet));
        station.connections.add(this);
    }

    void dial(byte[] request) {
        open(peer.address(), context -> station.core.connect(context, request, this));
    }

    /** Returns false if the core could not, which the link hears of during progress. */
    boolean accept(Caller caller, Greeting request) {
        greeted(request);
        return open(caller.address(), context -> caller.accept(context, station.self.accept(), this));
    }

    Peer peer() {
        return peer;
    }

    int life() {
        return requireNonNull(theirs).life();
    }

    boolean isSound() {
        return failure == null;
    }

    @Override
    public void connected(byte[] data) {
        station.agenda.add(station.agenda::goLast);
        if (theirs != null || link == null) {
            return;
        }
        try {
            greeted(Greeting.ofAccept(data));
            link.established(this);
        } catch (FabricException e) {
            breakOff(e);
        }
    }

    @Override
    public void ended(FabricException cause, byte[] data) {
        boolean rejected = cause.code() == ErrorCode.REJECTED;
        if (rejected) {
            failure = null; // the receives have failed first, with less to say
        }
        if (rejected && link != null && Arrays.equals(data, Greeting.deferral())) {
            link.deferred();
            link = null;
        }
        end(
                rejected
                        ? new FabricException(
                                ErrorCode.REJECTED,
                                "it rejected the connection; is it an " + RxmLayer.NAME + " endpoint with the same "
                                        + RxmParameters.BUFFER_SIZE.variable() + "?")
                        : cause);
    }

    /** Returns why operations on it fail. */
    FabricException drain(FabricException cause) {
        if (failure == null) {
            failure = explain(cause);
            outlet.stop();
            inlet.drain();
            needsAttention();
        }
        return failure;
    }

    /** Reads no more. What has landed is still delivered. */
    void end(FabricException cause) {
        ended = true;
        failure = failure != null ? failure : explain(cause);
        inlet.shut();
        leaveLink(failure);
        needsAttention();
    }

    /** Ends it for a fault in what the peer sent, and drops what came after that. */
    void breakOff(FabricException cause) {
        LOG.log(Level.WARNING, explain(cause).getMessage());
        inlet.discard();
        failure = null; // this cause says more than any before it
        end(cause);
    }

    /** Ends it without a word to its link. */
    void close(FabricException cause) {
        link = null;
        ended = true;
        failure = cause;
        inlet.discard();
        outlet.fail(cause);
        attend();
    }

    void needsAttention() {
        if (!listed) {
            listed = true;
            station.agenda.add(attend);
        }
    }

    void tick() {
        boolean quiet = inlet.tick();
        if (failure != null && !ended && ++ticksDraining >= GRACE_TICKS) {
            if (quiet) {
                end(failure);
            } else {
                leaveLink(failure);
            }
        }
        if (outlet.hasWork() || failure != null) {
            needsAttention();
        }
    }

    private boolean open(Address remote, Function<EndpointContext, EndpointDriver> opener) {
        try {
            core = opener.apply(station.beneath(remote, peer, outlet, inlet));
        } catch (FabricException e) {
            station.agenda.add(() -> end(e));
            return false;
        }
        outlet.open(core);
        inlet.open(core);
        return true;
    }

    private void greeted(Greeting greeting) {
        theirs = greeting;
        outlet.addressTo(greeting.index());
    }

    private void leaveLink(FabricException cause) {
        outlet.fail(cause);
        Link former = link;
        link = null;
        if (former != null) {
            former.ended(cause);
        }
    }

    private void attend() {
        listed = false;
        if (!ended) {
            outlet.pump();
            inlet.post();
            return;
        }
        FabricException cause = requireNonNull(failure);
        EndpointDriver last = core;
        core = null;
        if (last != null) {
            last.close(cause);
        }
        if (inlet.finish(cause)) {
            station.connections.remove(this);
        }
    }

    private FabricException explain(FabricException cause) {
        String what = theirs == null ? "cannot reach " : "lost the connection with ";
        return new FabricException(cause.code(), what + peer + ": " + cause.getMessage(), cause);
    }
}
