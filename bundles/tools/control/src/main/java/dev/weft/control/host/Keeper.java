package dev.weft.control.host;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.control.Commands;
import dev.weft.control.jmx.Beans;
import dev.weft.control.socket.ControlParameters;
import dev.weft.control.socket.SocketFolder;
import dev.weft.control.socket.SocketServer;
import dev.weft.control.socket.Wire;
import dev.weft.control.verbs.Services;
import dev.weft.spi.Log;
import dev.weft.spi.Parameter;
import dev.weft.spi.Settings;
import dev.weft.spi.Threads;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The thread that keeps the socket and the beans as the parameters want them, and serves the socket. */
final class Keeper implements Runnable, AutoCloseable {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    /** A program that ends sooner, as {@code weft info} does, pays for neither. */
    private static final Duration HEAD_START = Duration.ofMillis(400);

    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration TO_END = Duration.ofSeconds(5);

    private final Commands commands;
    private final Services services;
    private final Thread thread = Threads.named("weft-control-starting").newThread(this);
    private volatile @Nullable Settings settings;
    private volatile boolean closed;

    private @Nullable SocketServer server;
    private @Nullable Path served;
    private @Nullable String lastComplaint;

    Keeper(Commands commands, Services services) {
        this.commands = commands;
        this.services = services;
    }

    synchronized void follow(Settings changed) {
        boolean first = settings == null;
        settings = changed;
        if (first) {
            thread.start();
        } else {
            thread.interrupt();
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(TO_END.toMillis());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void run() {
        LockSupport.parkNanos(HEAD_START.toNanos());
        if (closed) {
            return;
        }
        try (Beans beans = new Beans(services)) {
            // An interrupt only wakes this thread: none of its channels blocks, so none is closed by one.
            for (Thread.interrupted(); !closed; Thread.interrupted()) {
                Settings now = requireNonNull(settings);
                beans.keep(isOn(now, ControlParameters.JMX));
                keepSocket(now);
                thread.setName("weft-control");
                serve();
            }
        } finally {
            closeSocket();
        }
    }

    private void keepSocket(Settings now) {
        try {
            Path wanted = isOn(now, ControlParameters.SOCKET) ? ControlParameters.directory(now) : null;
            if (server != null && !(Objects.equals(wanted, served) && server.isReachable())) {
                closeSocket();
            }
            if (server == null && wanted != null) {
                server = new SocketServer(new SocketFolder(wanted), commands);
                served = wanted;
                lastComplaint = null;
            }
        } catch (IOException e) {
            complain(Level.WARNING, Wire.reason(e));
        } catch (FabricException e) {
            closeSocket();
            complain(Level.WARNING, String.valueOf(e.getMessage()));
        } catch (UnsupportedOperationException | LinkageError e) {
            complain(Level.DEBUG, "this system has no Unix sockets with owners: " + e);
        }
    }

    private void serve() {
        try {
            if (server != null) {
                server.serve(TICK);
                return;
            }
        } catch (IOException e) {
            complain(Level.WARNING, Wire.reason(e));
        }
        LockSupport.parkNanos(TICK.toNanos());
    }

    private void closeSocket() {
        if (server != null) {
            server.close();
            server = null;
        }
    }

    private void complain(Level level, String reason) {
        if (!reason.equals(lastComplaint)) {
            lastComplaint = reason;
            LOG.log(level, "weft ctl cannot reach this process: {0}", reason);
        }
    }

    /** Whoever misspelt the value more likely meant to turn it off. The registry reports the mistake. */
    private static boolean isOn(Settings now, Parameter<Boolean> parameter) {
        try {
            return now.get(parameter);
        } catch (FabricException _) {
            return false;
        }
    }
}
