package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Transfer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a connection. Small frames gather in a buffer and share a system call, and large bodies go from
 * where they lie. An operation completes when the kernel has all of it, unless it waits for the peer.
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
    private final Outbox outbox;
    private final Awaited awaited;
    private final Staging staging;

    /** Those whose last byte is in the buffer. */
    private final ArrayDeque<Outbound> staged = new ArrayDeque<>();

    /** The message whose header is in the buffer or gone, and whose body is not yet. */
    private @Nullable Outbound current;

    /** How much of the buffer, which is filled up to its position, the kernel has taken. */
    private int flushed;

    FrameWriter(SocketChannel socket, Staging staging, SocketViews views, Outbox outbox, Awaited awaited) {
        this.socket = socket;
        this.views = views;
        this.outbox = outbox;
        this.awaited = awaited;
        this.staging = staging;
    }

    boolean hasStaged() {
        return staging.bytes().position() > 0;
    }

    /** Whether there is something to write as soon as the socket has room. */
    boolean hasWork() {
        return hasStaged() || current != null || outbox.hasNext();
    }

    /**
     * Copies an operation into the buffer if it is small and next, so that a flush need not touch the program's memory.
     *
     * @return false if it must be queued and written instead
     */
    boolean tryStage(Outbound operation) {
        if (current != null
                || operation.length() >= LONGEST_DELAYED
                || !outbox.isClearFor(operation)
                || !makeRoom(Frame.LONGEST_HEADER + (int) operation.length())) {
            return false;
        }
        int mark = staging.bytes().position();
        outbox.start(staging.bytes(), operation);
        try {
            copy(operation, operation.length());
        } catch (FabricException unusable) {
            // Nothing of it has left, so the others are spared.
            staging.bytes().position(mark);
            outbox.withdrawLast();
            operation.fail(unusable);
            return true;
        }
        endStaged(operation);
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

    /** Fails the transfer whose frame has begun. */
    void failCurrent(FabricException cause) {
        Outbound cut = current;
        current = null;
        if (cut != null) {
            cut.fail(cause);
        }
    }

    void close(FabricException cause) {
        while (!staged.isEmpty()) {
            staged.removeFirst().fail(cause);
        }
        failCurrent(cause);
        staging.bytes().clear();
        flushed = 0;
    }

    /** Fills the buffer; or, if it is empty and a large body is next, returns that to be written in place. */
    private @Nullable ByteBuffer stage() {
        while (current != null || (outbox.hasNext() && makeRoom(Frame.LONGEST_HEADER))) {
            if (current == null) {
                current = outbox.next(staging.bytes());
                continue;
            }
            Outbound message = current;
            if (message.remaining() == 0) {
                endStaged(message);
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

    /** The peer may answer while later frames in the buffer are unsent, so the wait for it starts now. */
    private void endStaged(Outbound operation) {
        current = null;
        if (!awaited.keeps(operation)) {
            staged.add(operation);
        }
    }

    private void copy(Outbound message, long count) {
        ByteBuffer bytes = staging.bytes();
        message.read(staging.memory(), bytes.position(), (int) count);
        bytes.position(bytes.position() + (int) count);
    }

    private boolean makeRoom(int count) {
        while (staging.bytes().remaining() < count) {
            if (!staging.grow()) {
                return false;
            }
        }
        return true;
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
            if (!awaited.keeps(message)) {
                message.complete();
            }
        }
        return taken;
    }
}
