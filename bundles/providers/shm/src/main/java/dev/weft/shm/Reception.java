package dev.weft.shm;

import dev.weft.spi.Closing;
import dev.weft.spi.Log;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.ProtocolException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Accepts connections on an endpoint's socket and reads their {@link Hello}. */
final class Reception implements AutoCloseable {
    private static final Logger LOG = Log.of(ShmProvider.NAME, Log.Subsystem.EP_CTRL);

    /** Takes over the socket, unless it throws. */
    interface Host {
        void admit(SocketChannel socket, Hello hello) throws IOException;
    }

    private final Station station;
    private final Host host;
    private final Scheduler.Watch listening;
    private final Set<Caller> callers = new LinkedHashSet<>();

    Reception(Station station, Host host) throws IOException {
        this.station = station;
        this.host = host;
        listening = station.scheduler().watch(station.claim().socket(), SelectionKey.OP_ACCEPT, this::admitAll);
    }

    void admitAll() {
        try {
            for (SocketChannel socket; (socket = station.claim().socket().accept()) != null; ) {
                callers.add(new Caller(socket));
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "cannot accept a connection: {0}", e.getMessage());
            listening.interest(0); // until the next tick, since the cause will not go away at once
        }
        List.copyOf(callers).forEach(Caller::read);
    }

    void tick() {
        listening.interest(SelectionKey.OP_ACCEPT);
        List.copyOf(callers).forEach(Caller::read);
    }

    @Override
    public void close() {
        listening.cancel();
        List.copyOf(callers).forEach(Caller::dismiss);
    }

    private final class Caller {
        private final SocketChannel socket;
        private final Scheduler.Watch watch;
        private final ByteBuffer hello = ByteBuffer.allocate(Hello.LENGTH);
        private boolean postponed;

        Caller(SocketChannel socket) throws IOException {
            this.socket = socket;
            watch = station.scheduler().watch(socket, SelectionKey.OP_READ, this::read);
        }

        void read() {
            try {
                if (hello.hasRemaining() && socket.read(hello) < 0) {
                    dismiss(); // a sweep, asking whether this endpoint lives
                } else if (!hello.hasRemaining()) {
                    host.admit(socket, Hello.decode(hello));
                    callers.remove(this);
                }
            } catch (ProtocolException | NoSuchFileException | SocketException e) {
                LOG.log(Level.WARNING, "refused a connection: {0}", e.toString());
                dismiss();
            } catch (IOException e) {
                // The file may hold messages whose sends have completed, so each tick tries again.
                LOG.log(postponed ? Level.DEBUG : Level.WARNING, "cannot take a connection yet: {0}", e.toString());
                postponed = true;
                watch.interest(0);
            }
        }

        void dismiss() {
            callers.remove(this);
            watch.cancel();
            Closing.quietly(socket);
        }
    }
}
