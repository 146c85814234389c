package dev.weft.libfabric;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.libfabric.Abi.FiOpsCm;
import dev.weft.libfabric.Abi.FidEp;
import dev.weft.spi.ConnectionObserver;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.Scheduler;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How the connection of one connected endpoint begins and ends. */
final class Connection {
    /** Reading events costs a system call, so a connection that stands has them read at one idle poll of so many. */
    private static final int IDLE_POLLS = 64;

    private static final byte[] NO_DATA = {};

    private final Port port;
    private final Address peer;
    private final ConnectionObserver observer;
    private final Events events;
    private final boolean dialled;
    private @Nullable NativeEndpoint endpoint;
    private long ticksLeft;
    private int idlePolls;
    private boolean stands;
    private boolean ended;

    /** An error that says that the connection is over, while the event that says why has yet to come. */
    private int breakage;

    private Connection(Port port, EndpointContext context, ConnectionObserver observer, boolean dialled) {
        this.port = port;
        this.observer = observer;
        this.dialled = dialled;
        peer = context.addresses().addressOf(Endpoint.CONNECTED_PEER);
        events = new Events(port.events);
        ticksLeft =
                Duration.ofSeconds(context.settings().get(Parameters.TIMEOUT)).dividedBy(Scheduler.TICK);
    }

    static NativeEndpoint dial(NativeDomain domain, EndpointContext context, byte[] data, ConnectionObserver observer) {
        long description = domain.query.onAnyPort().first(domain.library); // the offer's port is the one to listen on
        try (Scratch scratch = new Scratch()) {
            Connection connection = new Connection(Port.open(domain, description), context, observer, true);
            long endpoint = connection.port.transmitter;
            long name = scratch.padded(Names.encode(connection.peer));
            return connection.begin(
                    context,
                    Raw.call(
                            Raw.method(endpoint, FidEp.CM, FiOpsCm.CONNECT),
                            endpoint,
                            name,
                            scratch.padded(data),
                            data.length,
                            0,
                            0));
        } finally {
            domain.library.free(description);
        }
    }

    static NativeEndpoint accept(Port port, EndpointContext context, byte[] data, ConnectionObserver observer) {
        try (Scratch scratch = new Scratch()) {
            long endpoint = port.transmitter;
            return new Connection(port, context, observer, false)
                    .begin(
                            context,
                            Raw.call(
                                    Raw.method(endpoint, FidEp.CM, FiOpsCm.ACCEPT),
                                    endpoint,
                                    scratch.padded(data),
                                    data.length));
        }
    }

    int progress(boolean idle) {
        return !stands || breakage != 0 || (idle && ++idlePolls % IDLE_POLLS == 0) ? readEvent() : 0;
    }

    /** Returns how many there were. */
    int readEvent() {
        int event = events.read();
        if (event == Fi.CONNECTED) {
            stands = true;
            requireNonNull(endpoint).connected();
            observer.connected(dialled ? events.data() : NO_DATA);
        } else if (event == Fi.SHUTDOWN) {
            end(Directory.unreachable(peer, "it has closed or died"), NO_DATA);
        } else if (event == Events.FAILURE
                && dialled
                && !stands
                && events.error() == Fi.ECONNREFUSED
                && events.errorData().length > 0) {
            // Without data, the library does not tell a reject from a port that nobody listens on.
            end(new FabricException(ErrorCode.REJECTED, peer + " rejected the request"), events.errorData());
        } else if (event == Events.FAILURE) {
            fail(events.error());
        }
        return event == Events.NONE ? 0 : 1;
    }

    /** Returns whether an operation's error means that the connection is over. If so, the operation ends with that. */
    boolean explains(int error) {
        if (port.library.failure(error, "").code() != ErrorCode.PEER_UNREACHABLE) {
            return false;
        } else if (breakage == 0) {
            breakage = error;
            ticksLeft = 1;
        }
        return true;
    }

    void tick() {
        if (readEvent() == 0 && (!stands || breakage != 0) && ticksLeft-- == 0) {
            fail(breakage != 0 ? breakage : Fi.ETIMEDOUT);
        }
    }

    void hangUp() {
        if (stands && !ended) {
            Raw.call(Raw.method(port.transmitter, FidEp.CM, FiOpsCm.SHUTDOWN), port.transmitter, 0, 0);
        }
    }

    /** The observer may hear of a failure only during progress. */
    private NativeEndpoint begin(EndpointContext context, long result) {
        if ((int) result != 0) {
            breakage = (int) result;
            ticksLeft = 0;
        }
        try {
            endpoint = new NativeEndpoint(context, port, this);
            return endpoint;
        } catch (RuntimeException e) {
            port.close();
            throw e;
        }
    }

    private void fail(int error) {
        FabricException cause = port.library.failure(error, "cannot reach " + peer);
        end(
                cause.code() == ErrorCode.TIMED_OUT
                        ? cause
                        : new FabricException(ErrorCode.PEER_UNREACHABLE, cause.getMessage()),
                NO_DATA);
    }

    private void end(FabricException cause, byte[] data) {
        ended = true;
        requireNonNull(endpoint).disconnected(cause);
        observer.ended(cause, data);
    }
}
