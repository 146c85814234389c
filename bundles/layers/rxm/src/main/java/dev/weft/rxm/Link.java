package dev.weft.rxm;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.spi.Caller;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way to one peer. It holds operations until there is a connection, whichever side made it, and ends with that. */
final class Link implements Route {
    /** A request this long after a connection stalled is no leftover of a simultaneous connect. */
    private static final int SETTLED_TICKS = 10;

    private final Station station;
    private final Address local;
    private final Peer peer;
    private final Consumer<Link> onEnd;
    private final Consumer<Caller> callAgain;
    private final Probe probe;
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>();

    /** This side's request, until it is answered. */
    private @Nullable Connection dialled;

    private @Nullable Connection connection;

    /** A request that waits until the connection which it replaces has given up its messages. */
    private @Nullable Caller successor;

    private boolean connecting;
    private boolean corked;
    private long ticksConnecting;

    Link(Station station, Address local, Peer peer, Consumer<Link> onEnd, Consumer<Caller> callAgain) {
        this.station = station;
        this.local = local;
        this.peer = peer;
        this.onEnd = onEnd;
        this.callAgain = callAgain;
        probe = new Probe(station, peer);
    }

    @Override
    public void send(Outbound operation) {
        Connection current = connection;
        if (current != null && current.isSound()) {
            current.outlet.send(operation, corked);
        } else {
            waiting.add(operation);
        }
    }

    @Override
    public void cork() {
        corked = true;
    }

    @Override
    public void uncork() {
        corked = false;
        if (connection != null) {
            connection.outlet.endBatch();
        }
    }

    void connect() {
        if (connection == null && !connecting) {
            connecting = true;
            ticksConnecting = 0;
            dial();
        }
    }

    void answer(Caller caller, Greeting theirs) {
        Connection current = connection;
        if (current == null && (dialled == null || Greeting.outranks(peer.address(), local))) {
            hangUp();
            connecting = true;
            dialled = new Connection(station, peer, this);
            if (dialled.accept(caller, theirs)) {
                established(dialled);
            }
        } else if (current != null && successor == null && isSuperseded(current, theirs)) {
            successor = caller;
            current.drain(new FabricException(ErrorCode.PEER_UNREACHABLE, "it was restarted, or has connected anew"));
        } else {
            caller.reject(Greeting.deferral());
        }
    }

    void established(Connection made) {
        dialled = null;
        connecting = false;
        connection = made;
        while (!waiting.isEmpty()) {
            made.outlet.queue(waiting.removeFirst());
        }
    }

    /** The peer's own request is on its way. If not, a tick dials again. */
    void deferred() {
        dialled = null;
    }

    /** Says that a connection, or an attempt at one, is over. */
    void ended(FabricException cause) {
        if (connecting) {
            failWaiting(cause);
        }
        dialled = null;
        connection = null;
        connecting = false;
        station.agenda.add(probe::close);
        station.retryRefused(); // a receive that one of those matches must not fail
        station.sink.lost(peer, cause);
        if (successor != null) {
            callAgain.accept(successor);
            successor = null;
        }
        if (waiting.isEmpty()) {
            onEnd.accept(this);
        } else {
            connecting = true;
            ticksConnecting = 0;
            station.agenda.add(this::dial);
        }
    }

    void tick() {
        if (connection != null) {
            probe.watch(connection);
        } else if (connecting && ++ticksConnecting > station.patience) {
            hangUp();
            ended(new FabricException(
                    ErrorCode.TIMED_OUT,
                    "cannot reach " + peer + " from " + local + ": no connection was agreed within "
                            + RxmParameters.CONNECT_TIMEOUT.variable()));
        } else {
            dial();
        }
    }

    /** Fails what waits for a connection. The connections themselves are closed by the transport. */
    void close(FabricException cause) {
        connecting = false;
        probe.close();
        failWaiting(cause);
        if (successor != null) {
            successor.reject(Greeting.deferral());
            successor = null;
        }
    }

    /** A stalled connection is not read, so its end cannot be seen. */
    private static boolean isSuperseded(Connection current, Greeting request) {
        return !current.isSound() || request.life() != current.life() || current.inlet.ticksStalled() > SETTLED_TICKS;
    }

    private void dial() {
        if (connecting && dialled == null) {
            dialled = new Connection(station, peer, this);
            dialled.dial(station.self.request(local, station.bufferSize));
        }
    }

    private void hangUp() {
        if (dialled != null) {
            dialled.close(new FabricException(ErrorCode.CANCELLED, "the request was withdrawn"));
            dialled = null;
        }
    }

    private void failWaiting(FabricException cause) {
        while (!waiting.isEmpty()) {
            waiting.removeFirst().fail(cause);
        }
    }
}
