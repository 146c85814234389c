package dev.weft.engine.system;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.spi.Activity;
import dev.weft.spi.Closing;
import dev.weft.spi.Fragment;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.util.concurrent.locks.LockSupport;

/**
 * Wakes a domain when a C library's file descriptor is readable. A selector takes only the JDK's own channels, so a
 * thread waits for the descriptor and rings through a pipe.
 */
public final class DescriptorWatch implements AutoCloseable {
    private static final int CLOSE_ON_EXEC = 0x80000;
    private static final int READABLE = 1;

    private static final MethodHandle EVENTFD = Libc.link("eventfd", JAVA_INT, JAVA_INT, JAVA_INT);
    private static final MethodHandle EVENTFD_WRITE = Libc.link("eventfd_write", JAVA_INT, JAVA_INT, JAVA_LONG);
    private static final MethodHandle POLL = Libc.link("poll", JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT);
    private static final MethodHandle CLOSE = Libc.link("close", JAVA_INT, JAVA_INT);

    private final ByteBuffer rung = ByteBuffer.allocateDirect(Long.BYTES);
    private final ByteBuffer ring = ByteBuffer.allocateDirect(1);
    private final Pipe pipe;
    private final Scheduler.Watch watch;
    private final int stop;
    private final Thread thread;
    private volatile boolean armed;
    private volatile boolean closed;

    /** Call this inside the gate. The descriptor must stay open until {@link #close}. */
    public DescriptorWatch(int descriptor, Scheduler scheduler, String threadName) throws IOException {
        pipe = Pipe.open();
        try {
            pipe.sink().configureBlocking(false);
            watch = scheduler.watch(pipe.source(), SelectionKey.OP_READ, this::drain);
            stop = eventfd();
        } catch (IOException e) {
            closePipe();
            throw e;
        }
        thread = Threads.named(threadName).newThread(() -> run(descriptor));
        thread.start();
    }

    /** From {@link Activity#prepareToSleep}: the domain is woken once, as soon as the descriptor is readable. */
    public void arm() {
        armed = true;
        LockSupport.unpark(thread);
    }

    /** Wakes the domain now. Any thread that is not interrupted may call this, also after the close. */
    public synchronized void ring() {
        try {
            pipe.sink().write(ring.clear());
        } catch (IOException _) {
            // It is closed, so nobody sleeps.
        }
    }

    /** Returns when the thread has let go of the descriptor. */
    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        try {
            var _ = (int) EVENTFD_WRITE.invokeExact(stop, 1L);
            Threads.awaitEnd(thread);
            var _ = (int) CLOSE.invokeExact(stop);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
        watch.cancel();
        closePipe();
    }

    private void run(int descriptor) {
        MemorySegment watched = Arena.ofAuto().allocateFrom(JAVA_INT, descriptor, READABLE, stop, READABLE);
        while (!closed) {
            if (armed) {
                armed = false;
                poll(watched);
                ring();
            } else {
                LockSupport.park();
            }
        }
    }

    private void drain() {
        try {
            pipe.source().read(rung.clear());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void closePipe() {
        Closing.quietly(pipe.sink());
        Closing.quietly(pipe.source());
    }

    private static void poll(MemorySegment watched) {
        try {
            var _ = (int) POLL.invokeExact(watched, 2L, -1);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    private static int eventfd() throws IOException {
        int descriptor;
        try {
            descriptor = (int) EVENTFD.invokeExact(0, CLOSE_ON_EXEC);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
        if (descriptor < 0) {
            throw new IOException("no file descriptor is left");
        }
        return descriptor;
    }
}
