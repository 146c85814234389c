package dev.weft.ucx;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One life of the connection with a peer: from either side's first HELLO to a GOODBYE or a failure. */
final class Link {
    /** What a peer sent before it died may still be queued in UCX. This bounds the wait while others keep UCX busy. */
    private static final int MOST_POLLS_AFTER_FAILURE = 1024;

    final long id;
    final Peer peer;
    final Outlet outlet;
    final Inlet inlet;
    /** Counted rather than timed, since this side may not have been polling. */
    long ticksUnanswered;

    /** The peer's id for it, or 0 until its HELLO. */
    long remoteId;

    /** Whether it is among those that progress looks after. */
    boolean attended;

    private final Station station;
    private @Nullable Future<Address> lookup;
    private @Nullable Channel channel;
    private @Nullable FabricException failure;
    private int pollsAfterFailure;

    Link(long id, Peer peer, Station station, Sink sink, Consumer<Link> attend, HeldFrames held) {
        this.id = id;
        this.peer = peer;
        this.station = station;
        outlet = new Outlet(() -> attend.accept(this), held::resume);
        inlet = new Inlet(peer, sink, outlet, held.inlets);
    }

    static FabricException unreachable(Peer peer, String reason) {
        return new FabricException(ErrorCode.PEER_UNREACHABLE, peer + " " + reason);
    }

    boolean isOn(long endpoint) {
        return channel != null && channel.endpoint == endpoint;
    }

    /** Calls the peer once this has found its worker. */
    void await(Future<Address> worker) {
        lookup = worker;
    }

    void call(Address worker) {
        try {
            channel = station.worker().connect(worker);
            if (remoteId == 0) {
                channel.frame.set(0, Frame.word(Frame.KNOCK, 0, 0, id));
                channel.trySend(Long.BYTES); // a transport that must connect first also tells of the peer's close
            }
            channel.send(station.greeting(Frame.HELLO, id, remoteId));
        } catch (IOException e) {
            fail(unreachable(peer, "cannot be reached: " + e.getMessage()));
        }
    }

    void onHello(Greeting hello) {
        remoteId = hello.from();
        stopLookup();
        if (channel == null) {
            failure = null;
            call(hello.worker());
        }
        if (channel != null) {
            outlet.open(channel, remoteId);
        }
    }

    void onFailure(int status) {
        requireNonNull(channel).fail(status);
    }

    void fail(FabricException cause) {
        failure = failure == null ? cause : failure;
    }

    int progress() {
        if (lookup != null && lookup.isDone()) {
            Future<Address> done = lookup;
            lookup = null;
            if (done.state() == Future.State.SUCCESS) {
                call(done.resultNow());
            } else {
                fail(unreachable(
                        peer, "cannot be reached: " + done.exceptionNow().getMessage()));
            }
        }
        int work = outlet.pump();
        if (failure == null && channel != null && channel.failure() != 0) {
            fail(unreachable(peer, "has gone: " + Ucp.describe(channel.failure())));
        }
        return failure == null ? work : work + 1;
    }

    boolean isBusy() {
        return failure != null
                || lookup != null
                || (channel != null && (!channel.isReady() || channel.failure() != 0))
                || outlet.isBusy();
    }

    /** Why it must end now, if it must. */
    @Nullable
    FabricException dueFailure(boolean nothingArrives) {
        return failure != null && (nothingArrives || ++pollsAfterFailure > MOST_POLLS_AFTER_FAILURE) ? failure : null;
    }

    /** Fails what it holds, and leaves its channel to the partings. */
    void end(FabricException cause, boolean tellPeer, Partings partings) {
        stopLookup();
        inlet.end(cause);
        List<byte[]> lastFrames = new ArrayList<>(outlet.close(cause));
        if (channel != null) {
            lastFrames.add(station.greeting(Frame.GOODBYE, id, remoteId));
            partings.add(channel, id, remoteId, tellPeer ? lastFrames : List.of());
        }
        channel = null;
        failure = null;
    }

    private void stopLookup() {
        if (lookup != null) {
            lookup.cancel(true);
            lookup = null;
        }
    }
}
