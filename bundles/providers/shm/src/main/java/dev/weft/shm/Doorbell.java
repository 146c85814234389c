package dev.weft.shm;

import dev.weft.engine.Slab;
import dev.weft.spi.Closing;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;

/**
 * One side's end of a connection's socket. A side that is going to sleep sets its word in the file; the other side
 * checks that word after publishing anything, and if it is set, clears it and writes a byte.
 *
 * <p>No fence lies between that publishing and that check, as it would halve the message rate. So the sleeper lets
 * stores that are under way {@linkplain #settle arrive} and looks again, and looks once more at each tick.
 */
final class Doorbell implements AutoCloseable {
    private static final long SETTLE_NANOS = 5_000;

    private final SocketChannel socket;
    private final Scheduler.Watch watch;
    private final ByteBuffer bytes = ByteBuffer.allocateDirect(64);
    private final Slab file;
    private final int ownWord;
    private final int otherWord;

    Doorbell(SocketChannel socket, Scheduler scheduler, Runnable onRing, Slab file, int own, int other)
            throws IOException {
        this.socket = socket;
        this.file = file;
        ownWord = own;
        otherWord = other;
        watch = scheduler.watch(socket, SelectionKey.OP_READ, onRing);
    }

    static void settle() {
        VarHandle.fullFence();
        for (long start = System.nanoTime(); System.nanoTime() - start < SETTLE_NANOS; ) {
            Thread.onSpinWait();
        }
    }

    /** Takes the file from a caller that has just used it, so that the JIT checks access to it only once. */
    void ringIfAsleep(Slab sameFile) {
        if (sameFile.get(otherWord) != 0) {
            ring();
        }
    }

    void setAsleep(boolean asleep) {
        if (isAsleep() != asleep) {
            file.setRelease(ownWord, asleep ? 1 : 0);
        }
    }

    boolean isAsleep() {
        return file.getAcquire(ownWord) != 0;
    }

    /** Reads the rings that have come, and returns whether the other side is still there. */
    boolean answer() {
        try {
            return socket.read(bytes.clear()) >= 0;
        } catch (IOException _) {
            return false;
        }
    }

    /** Whether the other side is still there. It rings, since reading would swallow a ring that is meant for this side. */
    boolean isHeard() {
        try {
            socket.write(bytes.clear().limit(1));
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    @Override
    public void close() {
        watch.cancel();
        Closing.quietly(socket);
    }

    private void ring() {
        file.setRelease(otherWord, 0);
        isHeard(); // if not, answer() reports it
    }
}
