package dev.weft.tcp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Transfer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a connection. Small frames gather in a buffer and share a system call, and large bodies go from
 * where they lie. A send completes when the kernel has all of it.
 */
final class FrameWriter {
    /** A longer tagged message waits at its sender for a matching receive, where the peer can do that. */
    private static final long LONGEST_EAGER = 256 << 10;

    /** The most for one call, so that a fast peer cannot hold the domain. */
    private static final long BUDGET = 4 << 20;

    private final SocketChannel socket;
    private final SocketViews views;
    private final @Nullable Rendezvous rendezvous;
    private final Staging staging;
    private final @Nullable ByteBuffer[] gather = new ByteBuffer[2];
    private final ArrayDeque<Outbound> queued = new ArrayDeque<>();

    /** Those whose last byte is in the buffer. */
    private final ArrayDeque<Outbound> staged = new ArrayDeque<>();

    /** The message whose header is in the buffer or gone, and whose body is not yet. */
    private @Nullable Outbound current;

    /** How much of the buffer, which is filled up to its position, the kernel has taken. */
    private int flushed;

    private long acknowledgementsOwed;
    private int counter;

    FrameWriter(SocketChannel socket, ByteOrder order, SocketViews views, @Nullable Rendezvous rendezvous) {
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
        if (current != null || queued.size() > 1 || message.length() >= Math.min(room, SocketViews.LEAST_IN_PLACE)) {
            return false;
        }
        stageWhole(queued.removeFirst());
        return true;
    }

    /** Writes what the socket will take, and returns whether that was anything. */
    boolean write() throws IOException {
        long written = 0;
        while (written < BUDGET) {
            ByteBuffer body = stageAll();
            long wanted = (long) staging.bytes().position() - flushed + (body == null ? 0 : body.remaining());
            long taken = wanted == 0 ? 0 : writeStaged(body);
            written += taken;
            if (taken == 0 || taken < wanted) {
                break;
            }
        }
        return written > 0;
    }

    /** Writes only what is in the buffer. */
    void flush() throws IOException {
        if (hasStaged()) {
            writeStaged(null);
        }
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

    /** Fills the buffer, and returns the body that is to follow it in place, if one is next. */
    private @Nullable ByteBuffer stageAll() {
        while (current != null || (makeRoom(Frame.LONGEST_HEADER) && stageHeader())) {
            Outbound message = current;
            if (message == null) {
                continue;
            }
            ByteBuffer body = message.remaining() == 0 ? null : views.at(message);
            if (body != null || (message.remaining() > 0 && !makeRoom(1))) {
                return body;
            }
            copy(
                    message,
                    Math.min(
                            message.remaining() == 0 ? 0 : message.contiguous(),
                            staging.bytes().remaining()));
            if (message.remaining() == 0) {
                staged.add(message);
                current = null;
            }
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
        return next != null && (rendezvous == null || !waitsForReceive(next) || rendezvous.hasFreeId());
    }

    private static boolean waitsForReceive(Outbound message) {
        return (message.flags() & Flags.TAGGED) != 0 && message.length() > LONGEST_EAGER;
    }

    private void start(Outbound message) {
        if (message.buffer() instanceof MemorySegment segment
                && !segment.scope().isAlive()) {
            // Once its header is out, only ending the connection could withdraw it.
            message.fail(Transfer.badBuffer(new IllegalStateException("its arena was closed")));
        } else if (rendezvous != null && waitsForReceive(message)) {
            header(Frame.READY_TO_SEND, rendezvous.park(message), message);
        } else {
            header(operationOf(message), 0, message);
            current = message;
        }
    }

    private void stageWhole(Outbound message) {
        header(operationOf(message), 0, message);
        staged.add(message);
        copy(message, message.length());
    }

    private static int operationOf(Outbound message) {
        return (message.flags() & Flags.TAGGED) != 0 ? Frame.TAGGED : Frame.MESSAGE;
    }

    private void header(int operation, int operationData, @Nullable Outbound message) {
        Frame.write(staging.bytes(), operation, operationData, counter++, message);
    }

    private void copy(Outbound message, long count) {
        ByteBuffer bytes = staging.bytes();
        message.read(staging.memory(), bytes.position(), count);
        bytes.position(bytes.position() + (int) count);
    }

    private boolean makeRoom(int count) {
        return staging.bytes().remaining() >= count || staging.grow();
    }

    private long writeStaged(@Nullable ByteBuffer body) throws IOException {
        ByteBuffer bytes = staging.bytes();
        int end = bytes.position();
        bytes.limit(end).position(flushed);
        long written;
        try {
            written = body == null ? socket.write(bytes) : writeWithBody(bytes, body);
            flushed = bytes.position();
        } finally {
            bytes.clear().position(end);
        }
        if (flushed == end) {
            bytes.clear();
            flushed = 0;
            while (!staged.isEmpty()) {
                staged.removeFirst().complete();
            }
            if (current != null && current.remaining() == 0) {
                current.complete();
                current = null;
            }
        }
        return written;
    }

    private long writeWithBody(ByteBuffer head, ByteBuffer body) throws IOException {
        int before = body.position();
        gather[0] = head;
        gather[1] = body;
        try {
            long written = head.hasRemaining() ? socket.write(gather) : socket.write(body);
            requireNonNull(current).advance(body.position() - before);
            return written;
        } catch (IllegalStateException | WrongThreadException e) {
            throw Transfer.badBuffer(e);
        } finally {
            gather[1] = null;
        }
    }
}
