package dev.weft.tcp;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.Closing;
import dev.weft.spi.Log;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Settings;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.List;

/** Accepts sockets on an endpoint's port and reads their requests, within a limit on their number and their time. */
final class Reception {
    private static final Logger LOG = Log.of(TcpProvider.NAME, Log.Subsystem.EP_CTRL);
    private static final int MOST_CALLERS = 1024;

    private static final int BACKLOG = 4096;

    /** Takes over the socket, unless it throws. */
    interface Host {
        void onRequest(Handshake handshake, InetSocketAddress origin, Greeting request) throws IOException;
    }

    private final ServerSocketChannel server;
    private final InetSocketAddress address;
    private final Scheduler scheduler;
    private final long patience;
    private final Host host;
    private final Scheduler.Watch listening;
    private final LinkedHashSet<Arrival> arrivals = new LinkedHashSet<>();

    private Reception(ServerSocketChannel server, Scheduler scheduler, long patience, Host host) throws IOException {
        this.server = server;
        this.scheduler = scheduler;
        this.patience = patience;
        this.host = host;
        address = (InetSocketAddress) server.getLocalAddress();
        listening = scheduler.watch(server, SelectionKey.OP_ACCEPT, this::accept);
    }

    static Reception open(InetSocketAddress local, Settings settings, Scheduler scheduler, Host host) {
        long patience = TcpParameters.patience(settings);
        PortRange ports = TcpParameters.ports(settings);
        ServerSocketChannel server = null;
        try {
            server = ServerSocketChannel.open(SocketAddresses.familyOf(local));
            ports.bind(server, local, BACKLOG);
            return new Reception(server, scheduler, patience, host);
        } catch (IOException e) {
            Closing.quietly(server);
            ErrorCode code = e instanceof BindException ? ErrorCode.ADDRESS_IN_USE : ErrorCode.IO;
            throw new FabricException(
                    code, "cannot listen on " + SocketAddresses.format(local) + ": " + e.getMessage(), e);
        }
    }

    InetSocketAddress address() {
        return address;
    }

    void tick() {
        listening.interest(SelectionKey.OP_ACCEPT);
        List.copyOf(arrivals).forEach(Arrival::tick);
    }

    void close() {
        listening.cancel();
        Closing.quietly(server);
        arrivals.forEach(arrival -> arrival.handshake.abandon());
        arrivals.clear();
    }

    private void accept() {
        try {
            // In batches, so that each caller is read before newer ones can crowd it out.
            SocketChannel socket;
            for (int count = 0; count < MOST_CALLERS / 16 && (socket = server.accept()) != null; count++) {
                if (arrivals.size() == MOST_CALLERS) {
                    arrivals.getFirst().dismiss("it sent no greeting, and too many others are waiting");
                }
                arrivals.add(new Arrival(socket));
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "cannot accept a connection: {0}", e.getMessage());
            listening.interest(0); // until the next tick, since the cause will not go away at once
        }
    }

    private final class Arrival implements Handshake.Listener {
        final Handshake handshake;
        private final InetSocketAddress origin;
        private long ticksLeft = patience;

        Arrival(SocketChannel socket) throws IOException {
            origin = (InetSocketAddress) socket.getRemoteAddress();
            handshake = new Handshake(socket, null, scheduler, this);
        }

        @Override
        public void greeted(SocketChannel socket, Greeting request) throws IOException {
            if (request.type != Greeting.Type.REQUEST) {
                throw new ProtocolException("its greeting is no request");
            }
            arrivals.remove(this);
            host.onRequest(handshake, origin, request);
        }

        @Override
        public void failed(IOException cause) {
            arrivals.remove(this);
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
