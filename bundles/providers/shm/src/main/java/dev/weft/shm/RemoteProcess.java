package dev.weft.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.engine.Slab;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/** Copies to and from the other side's process through the kernel, where that is allowed and its {@link Identity} holds. */
final class RemoteProcess implements AutoCloseable {
    private static final Logger LOG = Log.of(ShmProvider.NAME, Log.Subsystem.EP_DATA);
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
            reachable = ShmFragment.LOADED && probe();
        }
        return reachable;
    }

    /** Whether {@link #readSharing} could tell that the process has died. */
    boolean canShare() {
        return pidfd >= 0;
    }

    boolean read(long remote, MemorySegment to, long offset, long length) {
        return ShmFragment.read(pid, remote, to, offset, length) == length;
    }

    boolean write(MemorySegment from, long offset, long remote, long length) {
        return ShmFragment.write(pid, from, offset, remote, length) == length;
    }

    /** Opens a share, reads, and returns once the other side can no longer write to {@code to}. */
    boolean readSharing(long remote, MemorySegment to, long offset, long length, MemorySegment share) {
        return ShmFragment.readSharing(pid, pidfd, remote, to, offset, length, share) == length;
    }

    @Override
    public void close() {
        if (pidfd >= 0) {
            ShmFragment.close(pidfd);
        }
        pidfd = -1;
        probed = true;
        reachable = false;
    }

    private boolean probe() {
        pid = Identity.pid(file, identity);
        pidfd = ShmFragment.openPidfd(pid); // before the proof, so that both are of the same process
        MemorySegment word = Arena.ofAuto().allocate(JAVA_LONG);
        boolean proved = read(Identity.proofAddress(file, identity), word, 0, Long.BYTES)
                && word.get(JAVA_LONG, 0) == Identity.proof(file, identity);
        if (!proved && !REFUSAL_LOGGED.getAndSet(true)) {
            LOG.log(Level.INFO, "copying between processes is not allowed here, so large messages go through rings");
        }
        return proved;
    }
}
