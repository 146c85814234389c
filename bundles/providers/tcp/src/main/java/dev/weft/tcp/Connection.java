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
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.BiConsumer;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** An established socket with its two halves: it decides when to write, and what a failure ends. */
final class Connection {
    private static final Logger LOG = Log.of(TcpProvider.NAME, Log.Subsystem.EP_CTRL);

    /** A message this soon after a write, with nothing received between, is part of a burst. */
    private static final long BURST_NANOS = 50_000;

    /** Reads per poll, so that a fast peer cannot hold the domain. */
    private static final int READS = 16;

    /** With the system's usual 9 probes, a host that has vanished is given up after about a minute. */
    private static final int KEEP_ALIVE_SECONDS = 6;

    private final SocketChannel socket;
    private final Peer peer;
    private final Scheduler scheduler;
    private final Connections all;
    private final BiConsumer<Connection, FabricException> onEnd;
    private final Scheduler.Watch watch;
    private final @Nullable Rendezvous rendezvous;
    private final FrameReader reader;
    private final FrameWriter writer;

    private boolean hasSent;
    private boolean bursting;
    private long lastWrite;

    /** The socket has not taken all that there is to write. */
    private boolean blocked;

    private boolean resumed;
    private boolean watched;
    private boolean closed;

    /** Why nothing more can be sent. What the peer has sent is still read. */
    private @Nullable FabricException writeFailure;

    /** Whether {@link Connections} has this in its list of those with something to do. */
    boolean listed;

    Connection(
            Station station,
            Connections all,
            SocketChannel socket,
            Peer peer,
            Greeting agreed,
            BiConsumer<Connection, FabricException> onEnd)
            throws IOException {
        this.socket = socket;
        this.peer = peer;
        this.all = all;
        this.onEnd = onEnd;
        scheduler = station.scheduler();
        configure(socket);
        rendezvous = agreed.rendezvous() ? new Rendezvous(peer, station.sink(), this::needsAttention) : null;
        reader = new FrameReader(station, socket, peer, agreed.order(), rendezvous, this::acknowledge);
        writer = new FrameWriter(socket, agreed.order(), station.views(), rendezvous, reader::isStalled);
        watch = scheduler.watch(socket, 0, this::onReady);
    }

    void send(Outbound message) {
        if (writeFailure != null) {
            message.fail(writeFailure);
            return;
        }
        hasSent = true;
        writer.add(message);
        if (blocked) {
            return;
        }
        try {
            if (isBursting() && writer.tryStage()) {
                all.list(this);
                scheduler.requestFlush();
            } else {
                write();
            }
        } catch (IOException | FabricException e) {
            breakOff(e);
        }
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
        try {
            return (!closed && writeFailure == null && write()) || worked;
        } catch (IOException | FabricException e) {
            breakOff(e);
            return true;
        }
    }

    /** Whether polls must attend to this connection, because no readiness of its socket will tell them to. */
    boolean needsPolling() {
        return !closed && (resumed || (blocked && !watched));
    }

    void flush() {
        try {
            if (writer.hasStaged()) {
                writer.flush();
            }
        } catch (IOException e) {
            breakOff(e);
        }
    }

    boolean canWrite() {
        return writeFailure == null;
    }

    boolean isStalled() {
        return reader.isStalled();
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
            all.list(this);
        }
    }

    /** Fails the sends, now and later. */
    void stopWriting(FabricException cause) {
        writeFailure = cause;
        blocked = false;
        writer.close(cause);
        if (rendezvous != null) {
            rendezvous.failUncleared(cause);
        }
        updateInterest();
    }

    /** Fails every transfer, and leaves the kernel to deliver what it has taken. */
    void close(FabricException cause) {
        boolean undelivered = hasSent && canWrite();
        release(cause);
        if (undelivered) {
            Farewell.begin(socket, peer);
        } else {
            Closing.quietly(socket);
        }
    }

    Peer peer() {
        return peer;
    }

    private void release(FabricException cause) {
        closed = true;
        stopWriting(cause);
        reader.close(cause);
        if (rendezvous != null) {
            rendezvous.close(cause);
        }
        watch.cancel();
        all.remove(this);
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

    private boolean write() throws IOException {
        boolean wrote = writer.write();
        if (wrote) {
            bursting = true;
            lastWrite = System.nanoTime();
        }
        if (blocked != writer.hasWork()) {
            blocked = !blocked;
            updateInterest();
            if (blocked) {
                needsAttention();
            }
        }
        return wrote;
    }

    private void acknowledge() {
        writer.acknowledge();
        needsAttention();
    }

    private void needsAttention() {
        all.list(this);
        scheduler.requestProgress();
    }

    private void updateInterest() {
        int reading = reader.isStalled() ? 0 : SelectionKey.OP_READ;
        watch.interest(watched ? reading | (blocked ? SelectionKey.OP_WRITE : 0) : 0);
    }

    /** A frame is cut short, so the peer must see an end; its own end then ends the connection here. */
    private void breakOff(Exception cause) {
        stopWriting(failure(cause));
        try {
            socket.shutdownOutput();
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "cannot shut down the connection with {0}: {1}", peer, e);
        }
    }

    private void end(IOException cause) {
        FabricException failure = failure(cause);
        LOG.log(cause instanceof ProtocolException ? Level.WARNING : Level.DEBUG, failure.getMessage());
        release(failure);
        Closing.quietly(socket);
        onEnd.accept(this, failure);
    }

    private FabricException failure(Exception cause) {
        ErrorCode code = switch (cause) {
            case FabricException known -> known.code();
            case ProtocolException _ -> ErrorCode.PROTOCOL;
            default -> ErrorCode.PEER_UNREACHABLE;
        };
        return new FabricException(code, "ended the connection with " + peer + ": " + cause.getMessage(), cause);
    }

    private static void configure(SocketChannel socket) throws IOException {
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);

        socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEP_ALIVE_SECONDS);
        }
    }
}
