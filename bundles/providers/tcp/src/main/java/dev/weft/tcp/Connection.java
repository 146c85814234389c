package dev.weft.tcp;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.spi.Closing;
import dev.weft.spi.Log;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.ProtocolException;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An established socket with its two halves: it decides when to write, and what a failure ends. */
final class Connection {
    private static final Logger LOG = Log.of(TcpProvider.NAME, Log.Subsystem.EP_CTRL);

    /** A message this soon after a write, with nothing received between, is part of a burst. */
    private static final long BURST_NANOS = 50_000;

    /** Reads per poll, so that a fast peer cannot hold the domain. */
    private static final int READS = 16;

    /** Between two looks at the socket of a stalled connection. */
    private static final int CHECK_TICKS = 5;

    private final SocketChannel socket;
    private final Peer peer;
    private final Scheduler scheduler;
    private final Station station;
    private final BiConsumer<Connection, FabricException> onEnd;
    private final Scheduler.Watch watch;
    private final Awaited awaited = new Awaited();
    private final Outbox outbox;
    private final Inbox inbox;
    private final Staging input;
    private final Staging output;
    private final FrameReader reader;
    private final FrameWriter writer;

    private boolean hasSent;
    private boolean bursting;
    private long lastWrite;
    private boolean corked;

    /** A layer may send again from within a completion, which must not enter the writer twice. */
    private boolean writing;

    /** The socket has not taken all that there is to write. */
    private boolean blocked;

    private boolean resumed;
    private boolean watched;
    private boolean closed;
    private int ticksStalled;

    /** Why nothing more can be sent. What the peer has sent is still read. */
    private @Nullable FabricException writeFailure;

    /** Whether the {@link Poller} has this in its list of those with something to do. */
    boolean listed;

    /** It writes from now on, and reads once it has been {@linkplain Poller#add added} to the poller. */
    Connection(
            Station station,
            SocketChannel socket,
            Peer peer,
            ByteOrder order,
            @Nullable RdmTerms terms,
            BiConsumer<Connection, FabricException> onEnd)
            throws IOException {
        this.station = station;
        this.socket = socket;
        this.peer = peer;
        this.onEnd = onEnd;
        scheduler = station.poller.scheduler();
        Sockets.configure(socket);
        Rendezvous rendezvous = terms != null && terms.rendezvous()
                ? new Rendezvous(peer, station.sink, terms.weft(), this::needsAttention)
                : null;
        outbox = new Outbox(this, rendezvous);
        inbox = new Inbox(station, peer, outbox, awaited, rendezvous);
        input = new Staging(order);
        output = new Staging(order);
        reader = new FrameReader(socket, input, station.views, inbox);
        writer = new FrameWriter(socket, output, station.views, outbox, awaited);
        watch = scheduler.watch(socket, 0, this::onReady);
        station.add(this);
    }

    void send(Outbound operation) {
        if (writeFailure != null) {
            operation.fail(writeFailure);
        } else if (blocked || writing) {
            outbox.add(operation);
        } else if ((corked || isBursting()) && writer.tryStage(operation)) {
            station.poller.list(this);
            scheduler.requestFlush();
        } else {
            outbox.add(operation);
            write();
        }
    }

    /** Sends what has waited for this connection, as one batch. */
    void sendAll(ArrayDeque<Outbound> waiting) {
        // All are queued before any can complete, so that what a completion sends stays behind them.
        while (!waiting.isEmpty()) {
            outbox.add(waiting.removeFirst());
        }
        write();
    }

    void cork() {
        corked = true;
    }

    void uncork() {
        corked = false;
        flush();
    }

    /** Reads what has arrived, and returns whether there was anything. */
    boolean read() {
        try {
            int reads = 0;
            while (reads < READS && !closed && reader.read()) {
                reads++;
                if (!reader.expectsMore()) {
                    break;
                }
            }
            if (reads > 0) {
                bursting = false;
                updateInterest();
            }
            return reads > 0;
        } catch (IOException e) {
            end(e);
            return true;
        }
    }

    /** Does what this connection was listed for, and returns whether that was anything. */
    boolean attend() {
        boolean worked = resumed;
        try {
            if (resumed && !closed) {
                resumed = false;
                reader.resume();
                updateInterest();
            }
        } catch (IOException e) {
            end(e);
        }
        return write() || worked;
    }

    /** Whether polls must attend to this connection, because no readiness of its socket will tell them to. */
    boolean needsPolling() {
        return !closed && (resumed || (blocked && !watched));
    }

    /** Writes only what has been copied, and so may run on any thread. */
    void flush() {
        if (!writing && writer.hasStaged()) {
            write(true);
        }
    }

    boolean canWrite() {
        return writeFailure == null;
    }

    boolean isStalled() {
        return reader.isStalled();
    }

    /** Delivers what there is room for. This comes before giving up on a peer, which fails the receives that wait. */
    void catchUp() {
        attend();
        read();
    }

    /** Called at each tick. Returns whether the connection has ended behind what stalls it. */
    boolean findsEndBehindStall() {
        if (closed || !isStalled()) {
            return false;
        }
        try {
            return !canWrite()
                    || (++ticksStalled % CHECK_TICKS == 0 && (Sockets.hasFailed(socket) || reader.findsEnd()));
        } catch (IOException _) {
            return true;
        }
    }

    void resume() {
        if (reader.isStalled()) {
            resumed = true;
            needsAttention();
        }
    }

    /** Says whether the selector is to report this socket, or polls will try it unasked. */
    void setWatched(boolean watched) {
        this.watched = watched;
        updateInterest();
        if (needsPolling()) {
            station.poller.list(this);
        }
    }

    void needsAttention() {
        station.poller.list(this);
        scheduler.requestProgress();
    }

    /** Fails this side's operations, now and later. The messages that have come can still be read. */
    void retire(FabricException cause) {
        stopWriting(cause);
        awaited.abandon(cause);
    }

    /** Fails every transfer, and leaves the kernel to deliver what it has taken. */
    void close(FabricException cause) {
        release(cause, hasSent && canWrite());
    }

    Peer peer() {
        return peer;
    }

    private void stopWriting(FabricException cause) {
        writeFailure = cause;
        blocked = false;
        writer.close(cause);
        outbox.close(cause);
        updateInterest();
    }

    private void release(FabricException cause, boolean undelivered) {
        closed = true;
        input.release();
        output.release();
        stopWriting(cause);
        inbox.close(cause);
        watch.cancel();
        station.remove(this);
        if (undelivered) {
            Farewell.begin(socket, peer);
        } else {
            Closing.quietly(socket);
        }
    }

    private boolean isBursting() {
        return writer.hasStaged() || (bursting && System.nanoTime() - lastWrite < BURST_NANOS);
    }

    private void onReady() {
        read();
        if (blocked) {
            attend();
        }
    }

    private boolean write() {
        return !writing && canWrite() && write(false);
    }

    private boolean write(boolean onlyStaged) {
        boolean wrote;
        writing = true;
        try {
            wrote = onlyStaged ? writer.flush() > 0 : writer.write();
        } catch (IOException | FabricException e) {
            breakOff(e);
            return true;
        } finally {
            writing = false;
        }
        if (wrote) {
            hasSent = true;
            bursting = true;
            lastWrite = System.nanoTime();
        }
        if (canWrite() && blocked != writer.hasWork()) {
            blocked = !blocked;
            updateInterest();
            if (blocked) {
                needsAttention();
            }
        }
        return wrote;
    }

    private void updateInterest() {
        int reading = reader.isStalled() ? 0 : SelectionKey.OP_READ;
        watch.interest(watched ? reading | (blocked ? SelectionKey.OP_WRITE : 0) : 0);
    }

    /** A frame is cut short, so the peer must see an end; its own end then ends the connection here. */
    private void breakOff(Exception cause) {
        if (cause instanceof FabricException unusable) {
            writeFailure = failure(new IOException(
                    outbox.isResponding()
                            ? "a region was closed while it read from it"
                            : "the buffer of another operation was closed while it was being sent"));
            writer.failCurrent(unusable);
            stopWriting(writeFailure);
        } else {
            stopWriting(failure(cause));
        }
        try {
            socket.shutdownOutput();
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "cannot shut down the connection with {0}: {1}", peer, e);
        }
    }

    private void end(IOException cause) {
        boolean violation = cause instanceof ProtocolException;
        FabricException failure = failure(cause);
        LOG.log(violation ? Level.WARNING : Level.DEBUG, failure.getMessage());
        if (violation) {
            write(); // what came before the bad frame is still answered
        }
        release(failure, violation && hasSent && canWrite());
        onEnd.accept(this, failure);
    }

    private FabricException failure(Exception cause) {
        ErrorCode code = cause instanceof ProtocolException ? ErrorCode.PROTOCOL : ErrorCode.PEER_UNREACHABLE;
        String hint = code == ErrorCode.PEER_UNREACHABLE && awaited.hasRma()
                ? "; a peer also hangs up on a read or write with a wrong key, right or range"
                : "";
        return new FabricException(code, "ended the connection with " + peer + ": " + cause.getMessage() + hint, cause);
    }
}
