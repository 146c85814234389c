package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Transfer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a connection. Small frames gather in a buffer and share a system call, and large bodies go from
 * where they lie. A send completes when the kernel has all of it.
 */
final class FrameWriter {

    /** System calls per poll, so that a fast peer cannot hold the domain. */
    private static final int MOST_CALLS = 32;

    /** A shorter body is copied, which costs less than the system call that it then shares. */
    private static final int LEAST_IN_PLACE = 96 << 10;

    /** Handed more at once, a kernel that paces its packets arms a timer for each, and moves fewer. */
    private static final int MOST_IN_PLACE = 3 * Staging.PACKET;

    /** The longest message that waits for others of its burst. */
    private static final int LONGEST_DELAYED = 32 << 10;

    private final SocketChannel socket;
    private final SocketViews views;
    private final @Nullable Rendezvous rendezvous;
    /** Whether this side has stopped reading, and so would not hear a clear-to-send. */
    private final BooleanSupplier deaf;

    private final Staging staging;
    private final ArrayDeque<Outbound> queued = new ArrayDeque<>();

    /** Those whose last byte is in the buffer. */
    private final ArrayDeque<Outbound> staged = new ArrayDeque<>();

    /** The message whose header is in the buffer or gone, and whose body is not yet. */
    private @Nullable Outbound current;

    /** How much of the buffer, which is filled up to its position, the kernel has taken. */
    private int flushed;

    private long acknowledgementsOwed;
    private int counter;

    FrameWriter(
            SocketChannel socket,
            ByteOrder order,
            SocketViews views,
            @Nullable Rendezvous rendezvous,
            BooleanSupplier deaf) {
        this.deaf = deaf;
        this.socket = socket;
        this.views = views;
        this.rendezvous = rendezvous;
        staging = new Staging(order);
    }

    void add(Outbound message) {
        queued.add(message);
    }

    void acknowledge() {
        acknowledgementsOwed++;
    }

    boolean hasStaged() {
        return staging.bytes().position() > 0;
    }

    /** Whether there is something to write as soon as the socket has room. */
    boolean hasWork() {
        return hasStaged()
                || current != null
                || acknowledgementsOwed > 0
                || (rendezvous != null && rendezvous.hasFramesToSend())
                || canStartNext();
    }

    /**
     * Copies the one queued message into the buffer if it is small, so that a flush need not touch the program's memory.
     *
     * @return false if it must be written instead
     */
    boolean tryStage() {
        Outbound message = queued.getFirst();
        int room = staging.bytes().remaining() - Frame.LONGEST_HEADER;
        if (current != null
                || queued.size() > 1
                || announces(message)
                || message.length() >= Math.min(room, LONGEST_DELAYED)) {
            return false;
        }
        stageWhole(queued.removeFirst());
        return true;
    }

    /** Writes what the socket will take, and returns whether that was anything. */
    boolean write() throws IOException {
        boolean wrote = false;
        for (int calls = 0; calls < MOST_CALLS; calls++) {
            ByteBuffer body = stage();
            if (body == null && !hasStaged()) {
                break;
            }
            int wanted = body != null ? body.remaining() : staging.bytes().position() - flushed;
            int taken = body != null ? writeInPlace(requireNonNull(current), body) : flush();
            wrote |= taken > 0;
            if (taken < wanted) {
                break;
            }
        }
        return wrote;
    }

    /** Writes only what is in the buffer, and returns how much the socket took. */
    int flush() throws IOException {
        ByteBuffer bytes = staging.bytes();
        int end = bytes.position();
        int taken;
        try {
            taken = socket.write(bytes.limit(end).position(flushed));
        } finally {
            bytes.clear().position(end);
        }
        flushed += taken;
        if (flushed == end) {
            bytes.clear();
            flushed = 0;
            while (!staged.isEmpty()) {
                staged.removeFirst().complete();
            }
        }
        return taken;
    }

    void close(FabricException cause) {
        if (current != null) {
            staged.add(current);
            current = null;
        }
        staged.addAll(queued);
        queued.clear();
        while (!staged.isEmpty()) {
            staged.removeFirst().fail(cause);
        }
        staging.bytes().clear();
        flushed = 0;
    }

    /** Fills the buffer; or, if it is empty and a large body is next, returns that to be written in place. */
    private @Nullable ByteBuffer stage() {
        while (current != null || (makeRoom(Frame.LONGEST_HEADER) && stageHeader())) {
            if (current == null) {
                continue;
            }
            Outbound message = current;
            if (message.remaining() == 0) {
                staged.add(message);
                current = null;
                continue;
            }
            ByteBuffer body = views.at(message, LEAST_IN_PLACE, MOST_IN_PLACE);
            if (body != null && !hasStaged()) {
                return body;
            }
            // A header takes the start of its body along. Alone it would cost a packet, and a gathering write
            // allocates.
            int wanted = body == null
                    ? Integer.MAX_VALUE
                    : Staging.PACKET - staging.bytes().position();
            if (wanted <= 0 || !makeRoom(1)) {
                break;
            }
            copy(
                    message,
                    Math.min(
                            message.contiguous(),
                            Math.min(wanted, staging.bytes().remaining())));
        }
        return null;
    }

    /** Starts the most urgent frame, and returns whether there was one. */
    private boolean stageHeader() {
        if (acknowledgementsOwed > 0) {
            acknowledgementsOwed--;
            header(Frame.MESSAGE, Frame.ACKNOWLEDGEMENT, null);
        } else if (rendezvous != null && rendezvous.hasClearanceToSend()) {
            header(Frame.CLEAR_TO_SEND, rendezvous.takeClearanceToSend(), null);
        } else if (rendezvous != null && rendezvous.hasFramesToSend()) {
            int id = rendezvous.nextCleared();
            current = rendezvous.takeCleared();
            header(Frame.RENDEZVOUS_DATA, id, current);
        } else if (canStartNext()) {
            start(queued.removeFirst());
        } else {
            return false;
        }
        return true;
    }

    private boolean canStartNext() {
        Outbound next = queued.peekFirst();
        return next != null && (!announces(next) || requireNonNull(rendezvous).canPark(next));
    }

    private boolean announces(Outbound message) {
        return rendezvous != null && rendezvous.isNeededFor(message, deaf.getAsBoolean());
    }

    private void start(Outbound message) {
        FabricException closed = message.closedBuffer();
        if (closed != null) {
            // Once its header is out, only ending the connection could withdraw it.
            message.fail(closed);
        } else if (announces(message)) {
            header(Frame.READY_TO_SEND, requireNonNull(rendezvous).park(message), message);
        } else {
            eagerHeader(message);
            current = message;
        }
    }

    private void stageWhole(Outbound message) {
        eagerHeader(message);
        staged.add(message);
        copy(message, message.length());
    }

    private void eagerHeader(Outbound message) {
        header((message.flags() & Flags.TAGGED) != 0 ? Frame.TAGGED : Frame.MESSAGE, 0, message);
        if (rendezvous != null) {
            rendezvous.overtakenBy(message);
        }
    }

    private void header(int operation, int operationData, @Nullable Outbound message) {
        Frame.write(staging.bytes(), operation, operationData, counter++, message);
    }

    private void copy(Outbound message, long count) {
        ByteBuffer bytes = staging.bytes();
        message.read(staging.memory(), bytes.position(), (int) count);
        bytes.position(bytes.position() + (int) count);
    }

    private boolean makeRoom(int count) {
        return staging.bytes().remaining() >= count || staging.grow();
    }

    private int writeInPlace(Outbound message, ByteBuffer body) throws IOException {
        int taken;
        try {
            taken = socket.write(body);
        } catch (IllegalStateException | WrongThreadException | InternalError e) {
            throw Transfer.badBuffer(e);
        }
        message.advance(taken);
        if (message.remaining() == 0) {
            current = null;
            message.complete();
        }
        return taken;
    }
}
