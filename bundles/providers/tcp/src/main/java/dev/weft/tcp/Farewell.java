package dev.weft.tcp;

import dev.weft.engine.Peer;
import dev.weft.spi.Closing;
import dev.weft.spi.Log;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Closes a socket without losing what was sent on it. Input that meets a closed socket resets the connection, and the
 * kernel then drops what it has not delivered. So a background thread reads input away until the peer closes too, and
 * the JVM waits for that thread before it exits.
 */
final class Farewell {
    private static final Logger LOG = Log.of(TcpProvider.NAME, Log.Subsystem.EP_CTRL);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(5);

    private final SocketChannel socket;
    private final String peer;
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private final Thread exitHook = Thread.ofPlatform().unstarted(over::join);

    private Farewell(SocketChannel socket, String peer) {
        this.socket = socket;
        this.peer = peer;
    }

    static void begin(SocketChannel socket, Peer peer) {
        Farewell farewell = new Farewell(socket, peer.toString());
        try {
            socket.shutdownOutput();
            Runtime.getRuntime().addShutdownHook(farewell.exitHook);
            Thread.ofVirtual().name("weft-tcp-farewell").start(farewell::run);
        } catch (IOException _) {
            Closing.quietly(socket); // the connection is already broken
        } catch (IllegalStateException _) {
            farewell.run(); // the JVM is already exiting
        }
    }

    private void run() {
        ByteBuffer waste = ByteBuffer.allocate(32 << 10);
        long start = System.nanoTime();
        try (socket) {
            for (int count = 1; count >= 0; count = socket.read(waste.clear())) {
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    LOG.log(
                            Level.WARNING,
                            "{0} has not read all that was sent; the rest is lost if it writes first",
                            peer);
                    return;
                } else if (count == 0) {
                    Thread.sleep(PAUSE);
                }
            }
        } catch (IOException | InterruptedException _) {
            // Either way there is nothing left to wait for.
        } finally {
            over.complete(true);
            dropExitHook();
        }
    }

    private void dropExitHook() {
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException _) {
            // The JVM is exiting, and the hook has just been let go.
        }
    }
}
