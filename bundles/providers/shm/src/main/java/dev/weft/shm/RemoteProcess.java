package dev.weft.shm;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.engine.Slab;
import dev.weft.spi.Fragment;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.atomic.AtomicBoolean;

/** Copies to and from the other side's process through the kernel, where that is allowed and its {@link Identity} holds. */
final class RemoteProcess implements AutoCloseable {
    private static final Logger LOG = System.getLogger(RemoteProcess.class.getName());

    static final Fragment FRAGMENT = new Fragment("weft_shm", RemoteProcess.class);
    private static final MethodHandle READ =
            FRAGMENT.function("weft_read", JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle WRITE =
            FRAGMENT.function("weft_write", JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle READ_SHARING = FRAGMENT.function(
            "weft_read_sharing", JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS);
    private static final MethodHandle PIDFD_OPEN = FRAGMENT.function("weft_pidfd_open", JAVA_LONG);
    private static final MethodHandle CLOSE = FRAGMENT.function("weft_close", JAVA_LONG);

    private static final AtomicBoolean REFUSAL_LOGGED = new AtomicBoolean();

    private final Slab file;
    private final int identity;
    private boolean probed;
    private boolean reachable;
    private long pid;
    private long pidfd = -1;

    RemoteProcess(Slab file, int identity) {
        this.file = file;
        this.identity = identity;
    }

    boolean isReachable() {
        if (!probed) {
            probed = true;
            reachable = FRAGMENT.isLoaded() && probe();
        }
        return reachable;
    }

    /** Whether {@link #readSharing} could tell that the process has died. */
    boolean canShare() {
        return pidfd >= 0;
    }

    boolean read(long remote, MemorySegment to, long offset, long length) {
        try {
            return (long) READ.invokeExact(pid, to, offset, remote, length) == length;
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    boolean write(MemorySegment from, long offset, long remote, long length) {
        try {
            return (long) WRITE.invokeExact(pid, from, offset, remote, length) == length;
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    /** Opens a share, reads, and returns once the other side can no longer write to {@code to}. */
    boolean readSharing(long remote, MemorySegment to, long offset, long length, MemorySegment share) {
        try {
            return (long) READ_SHARING.invokeExact(pid, to, offset, remote, length, pidfd, share) == length;
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    @Override
    public void close() {
        if (pidfd >= 0) {
            call(CLOSE, pidfd);
        }
        pidfd = -1;
        probed = true;
        reachable = false;
    }

    private boolean probe() {
        pid = Identity.pid(file, identity);
        pidfd = call(PIDFD_OPEN, pid); // before the proof, so that both are of the same process
        MemorySegment word = Arena.ofAuto().allocate(JAVA_LONG);
        boolean proved = read(Identity.proofAddress(file, identity), word, 0, Long.BYTES)
                && word.get(JAVA_LONG, 0) == Identity.proof(file, identity);
        if (!proved && !REFUSAL_LOGGED.getAndSet(true)) {
            LOG.log(Level.INFO, "copying between processes is not allowed here, so large messages go through rings");
        }
        return proved;
    }

    private static long call(MethodHandle function, long argument) {
        try {
            return (long) function.invokeExact(argument);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }
}
