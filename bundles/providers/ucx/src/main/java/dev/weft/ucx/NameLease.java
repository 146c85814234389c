package dev.weft.ucx;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.Closing;
import dev.weft.spi.Log;
import dev.weft.spi.Settings;
import dev.weft.spi.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** An endpoint's entry in its host's name server. When that server goes, the lease starts or finds the next. */
final class NameLease implements Closeable {
    private static final Logger LOG = Log.of(UcxProvider.NAME, Log.Subsystem.AV);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    private final InetSocketAddress serverAddress;
    private final Address worker;
    private final CompletableFuture<Integer> granted = new CompletableFuture<>();
    private final Thread keeper;

    /** Guarded by this object, so that none is opened after the close. */
    private @Nullable Socket connection;

    private boolean closed;
    private @Nullable NameServer server;
    private int service;

    private NameLease(InetSocketAddress wanted, Address worker, int port) {
        this.worker = worker;
        serverAddress = new InetSocketAddress(wanted.getAddress(), port);
        service = wanted.getPort();
        keeper = NameWire.start(this::keep);
    }

    /** The port of {@code wanted} is the service, or 0 for any. */
    static NameLease take(InetSocketAddress wanted, Address worker, Settings settings) {
        var lease = new NameLease(
                wanted, worker, settings.get(UcxParameters.NAME_SERVER_PORT).intValue());
        try {
            lease.granted.join();
            return lease;
        } catch (CompletionException e) {
            lease.close();
            String reason = "cannot enter " + SocketAddresses.format(wanted) + " in the name server at port "
                    + lease.serverAddress.getPort() + " (" + settings.cite(UcxParameters.NAME_SERVER_PORT) + "): "
                    + requireNonNull(e.getCause()).getMessage();
            throw new FabricException(ErrorCode.ADDRESS_IN_USE, reason, e.getCause());
        }
    }

    Address name() {
        return SocketAddresses.format(new InetSocketAddress(serverAddress.getAddress(), granted.join()));
    }

    /** Returns once the server has dropped the entry, so that the service can be taken again at once. */
    @Override
    public void close() {
        Socket last;
        synchronized (this) {
            closed = true;
            last = connection;
        }
        try {
            if (last != null) {
                last.shutdownOutput();
                keeper.join(NameClient.HANDOVER);
            }
        } catch (IOException _) {
            // There is no entry just now.
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        keeper.interrupt();
        Threads.awaitEnd(keeper);
    }

    private void keep() {
        long failingSince = System.nanoTime();
        boolean warned = false;
        for (Socket socket; (socket = nextSocket()) != null; ) {
            try (Socket open = socket) {
                enter(open);
                warned = false;
                try {
                    NameWire.awaitEnd(open);
                } finally {
                    failingSince = System.nanoTime();
                }
            } catch (IOException e) {
                boolean lasting = System.nanoTime() - failingSince > NameClient.HANDOVER.toNanos();
                if (!granted.isDone() && (lasting || e instanceof BindException)) {
                    granted.completeExceptionally(e);
                    break;
                } else if (lasting && !warned) {
                    warned = true;
                    LOG.log(Level.WARNING, "new peers cannot find {0} for now: {1}", name(), e.getMessage());
                }
                LockSupport.parkNanos((lasting ? LONGEST_PAUSE : NameClient.PAUSE).toNanos());
            }
        }
        Closing.quietly(server);
    }

    private synchronized @Nullable Socket nextSocket() {
        connection = closed ? null : new Socket(Proxy.NO_PROXY);
        return connection;
    }

    private void enter(Socket socket) throws IOException {
        server = server != null ? server : NameServer.tryToStart(serverAddress);
        socket.bind(new InetSocketAddress(serverAddress.getAddress(), 0));
        String answer = NameWire.ask(socket, serverAddress, NameWire.PUT + service + " " + worker);
        if (answer.equals(NameWire.TAKEN)) {
            throw new BindException("another endpoint has that service");
        } else if (!answer.matches(NameWire.OK + "[1-9]\\d{0,4}")) {
            throw NameWire.foreign();
        }
        service = Integer.parseInt(answer.substring(NameWire.OK.length()));
        granted.complete(service);
    }
}
