package dev.weft.tcp;

import dev.weft.spi.Closing;
import dev.weft.spi.Log;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.List;

/** Accepts sockets on an endpoint's port and reads their requests, within a limit on their number and their time. */
final class Reception {
    private static final Logger LOG = Log.of(TcpProvider.NAME, Log.Subsystem.EP_CTRL);
    private static final int MOST_CALLERS = 1024;

    /** Takes over the socket, unless it throws. */
    interface Host {
        void onRequest(SocketChannel socket, Greeting request) throws IOException;
    }

    private final ServerSocketChannel server;
    private final Station station;
    private final Host host;
    private final Scheduler.Watch listening;
    private final LinkedHashSet<Caller> callers = new LinkedHashSet<>();

    Reception(ServerSocketChannel server, Station station, Host host) throws IOException {
        this.server = server;
        this.station = station;
        this.host = host;
        listening = station.scheduler().watch(server, SelectionKey.OP_ACCEPT, this::accept);
    }

    void tick() {
        listening.interest(SelectionKey.OP_ACCEPT);
        List.copyOf(callers).forEach(Caller::tick);
    }

    void close() {
        listening.cancel();
        Closing.quietly(server);
        callers.forEach(caller -> caller.handshake.abandon());
        callers.clear();
    }

    private void accept() {
        try {
            // In batches, so that each caller is read before newer ones can crowd it out.
            SocketChannel socket;
            for (int count = 0; count < MOST_CALLERS / 16 && (socket = server.accept()) != null; count++) {
                if (callers.size() == MOST_CALLERS) {
                    callers.getFirst().dismiss("it sent no greeting, and too many others are waiting");
                }
                callers.add(new Caller(socket));
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "cannot accept a connection: {0}", e.getMessage());
            listening.interest(0); // until the next tick, since the cause will not go away at once
        }
    }

    private final class Caller implements Handshake.Listener {
        final Handshake handshake;
        private final SocketAddress origin;
        private long ticksLeft = station.patience();

        Caller(SocketChannel socket) throws IOException {
            origin = socket.getRemoteAddress();
            handshake = new Handshake(socket, null, station.scheduler(), this);
        }

        @Override
        public void greeted(SocketChannel socket, Greeting request) throws IOException {
            if (request.type() != Greeting.Type.REQUEST) {
                throw new ProtocolException("its greeting is no request");
            }
            callers.remove(this);
            host.onRequest(socket, request);
        }

        @Override
        public void failed(IOException cause) {
            callers.remove(this);
            // A hang-up is a probe, or the losing side of a simultaneous connect.
            Level level = cause instanceof ProtocolException ? Level.WARNING : Level.DEBUG;
            LOG.log(level, "refused a connection from {0}: {1}", origin, cause.getMessage());
        }

        void tick() {
            if (--ticksLeft < 0) {
                dismiss("it sent no greeting in time");
            }
        }

        void dismiss(String reason) {
            handshake.abandon();
            failed(new ProtocolException(reason));
        }
    }
}
