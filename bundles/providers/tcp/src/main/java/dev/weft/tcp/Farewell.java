package dev.weft.tcp;

import dev.weft.spi.Closing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/**
 * Closes a socket without losing what was sent on it. Closing with unread input resets the connection, and the kernel
 * then drops what it has not delivered; so the input is read away until the peer closes too.
 */
final class Farewell {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(5);
    private static final int MOST_READS = 256;

    private Farewell() {}

    static void close(SocketChannel socket) {
        ByteBuffer waste = ByteBuffer.allocate(32 << 10);
        try {
            socket.shutdownOutput();
            if (!discardInput(socket, waste)) {
                Thread.ofVirtual().name("weft-tcp-farewell").start(() -> awaitEnd(socket, waste));
                return;
            }
        } catch (IOException _) {
            // The connection is already broken.
        }
        Closing.quietly(socket);
    }

    private static void awaitEnd(SocketChannel socket, ByteBuffer waste) {
        long start = System.nanoTime();
        try (socket) {
            while (!discardInput(socket, waste) && System.nanoTime() - start < PATIENCE.toNanos()) {
                Thread.sleep(PAUSE);
            }
        } catch (IOException | InterruptedException _) {
            // Either way there is nothing left to wait for.
        }
    }

    /** Returns whether the peer has closed. */
    private static boolean discardInput(SocketChannel socket, ByteBuffer waste) throws IOException {
        int count = 1;
        for (int reads = 0; reads < MOST_READS && count > 0; reads++) {
            count = socket.read(waste.clear());
        }
        return count < 0;
    }
}
