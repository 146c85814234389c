package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** What a connection has to send, and which frame goes next. */
final class Outbox {
    /**
     * The responses that may wait for one peer, after which it is not read. No more than this many operations to a peer
     * are outstanding, so two endpoints that read from each other never both stop.
     */
    static final int MOST_RESPONSES = 1024;

    private final @Nullable Rendezvous rendezvous;
    private final Connection connection;
    private final ArrayDeque<Outbound> queued = new ArrayDeque<>();
    private final ArrayDeque<Outbound> responses = new ArrayDeque<>();

    private long acknowledgementsOwed;
    private int counter;

    /** Whether the latest body is a response. They take turns with this side's own, so that neither starves. */
    private boolean responding;

    private @Nullable FabricException closure;

    Outbox(Connection connection, @Nullable Rendezvous rendezvous) {
        this.connection = connection;
        this.rendezvous = rendezvous;
    }

    void add(Outbound operation) {
        queued.add(operation);
    }

    void acknowledge() {
        acknowledgementsOwed++;
        connection.needsAttention();
    }

    boolean hasRoomForResponse() {
        return responses.size() < MOST_RESPONSES;
    }

    void respond(Outbound response) {
        if (closure != null) {
            response.fail(closure);
        } else {
            responses.add(response);
            connection.needsAttention();
        }
    }

    boolean isResponding() {
        return responding;
    }

    boolean hasNext() {
        return acknowledgementsOwed > 0 || !responses.isEmpty() || hasOwn();
    }

    /** Whether an operation may be {@linkplain #start started} at once, and without rendezvous. */
    boolean isClearFor(Outbound operation) {
        return queued.isEmpty() && !announces(operation);
    }

    /** Appends the header of the most urgent frame, and returns the transfer that the frame ends, if any. */
    @Nullable
    Outbound next(ByteBuffer bytes) {
        if (acknowledgementsOwed > 0) {
            acknowledgementsOwed--;
            Frame.write(bytes, Frame.MESSAGE, Frame.ACKNOWLEDGEMENT, counter++);
            return null;
        } else if (rendezvous != null && rendezvous.hasClearanceToSend()) {
            Frame.write(bytes, Frame.CLEAR_TO_SEND, rendezvous.takeClearanceToSend(), counter++);
            return null;
        }
        responding = !responses.isEmpty() && !(responding && hasOwn());
        if (responding) {
            return header(bytes, Frame.RESPONSE, 0, takeResponse());
        } else if (rendezvous != null && rendezvous.hasFramesToSend()) {
            return header(bytes, Frame.RENDEZVOUS_DATA, rendezvous.nextCleared(), rendezvous.takeCleared());
        }
        Outbound operation = queued.removeFirst();
        FabricException closed = operation.closedBuffer();
        if (closed != null) {
            // Once its header is out, only ending the connection could withdraw it.
            operation.fail(closed);
        } else if (announces(operation)) {
            header(bytes, Frame.READY_TO_SEND, requireNonNull(rendezvous).park(operation), operation);
        } else {
            return start(bytes, operation);
        }
        return null;
    }

    /** Appends the header of an operation whose bytes follow at once, and returns that operation. */
    Outbound start(ByteBuffer bytes, Outbound operation) {
        responding = false;
        Outbound.Kind kind = operation.kind();
        if (kind != Outbound.Kind.MESSAGE) {
            return header(bytes, kind == Outbound.Kind.READ ? Frame.READ : Frame.WRITE, 0, operation);
        }
        if (rendezvous != null) {
            rendezvous.overtakenBy(operation);
        }
        return header(bytes, (operation.flags() & Flags.TAGGED) != 0 ? Frame.TAGGED : Frame.MESSAGE, 0, operation);
    }

    void withdrawLast() {
        counter--;
    }

    void close(FabricException cause) {
        closure = cause;
        while (!queued.isEmpty()) {
            queued.removeFirst().fail(cause);
        }
        while (!responses.isEmpty()) {
            takeResponse().fail(cause);
        }
        if (rendezvous != null) {
            rendezvous.failUncleared(cause);
        }
    }

    private boolean hasOwn() {
        Outbound next = queued.peekFirst();
        return (rendezvous != null && rendezvous.hasFramesToSend())
                || (next != null
                        && (!announces(next) || requireNonNull(rendezvous).canPark()));
    }

    /** A side that has stopped reading would not hear a clear-to-send. */
    private boolean announces(Outbound operation) {
        return rendezvous != null
                && rendezvous.isNeededFor(operation, connection.isStalled())
                && operation.kind() == Outbound.Kind.MESSAGE;
    }

    private Outbound takeResponse() {
        if (!hasRoomForResponse()) {
            connection.resume();
        }
        return responses.removeFirst();
    }

    private Outbound header(ByteBuffer bytes, int operation, int operationData, Outbound transfer) {
        Frame.write(bytes, operation, operationData, counter++, transfer);
        return transfer;
    }
}
