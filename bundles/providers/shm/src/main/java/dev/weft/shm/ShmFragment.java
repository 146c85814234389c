package dev.weft.shm;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.spi.Fragment;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/** The functions of weft_shm.c. Without the fragment each returns -1. A call keeps the segments that it takes open. */
final class ShmFragment {
    private static final Fragment FRAGMENT = new Fragment("weft_shm", ShmFragment.class);

    static final boolean LOADED = FRAGMENT.isLoaded();

    private static final MethodHandle COPY =
            FRAGMENT.criticalFunction("weft_copy", ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle READ =
            FRAGMENT.function("weft_read", JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle WRITE =
            FRAGMENT.function("weft_write", JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle READ_SHARING = FRAGMENT.function(
            "weft_read_sharing", JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS);
    private static final MethodHandle PIDFD_OPEN = FRAGMENT.function("weft_pidfd_open", JAVA_LONG);
    private static final MethodHandle CLOSE = FRAGMENT.function("weft_close", JAVA_LONG);

    private ShmFragment() {}

    /** Initialises this class while the fragment is attached, which an endpoint may outlive. */
    static void load() {}

    /** Does not keep {@code to} open, but copies only if the word {@code mapped} is not 0. */
    static long copy(
            MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long length, MemorySegment mapped) {
        long address = to.address() + within(to, toOffset, length);
        try {
            return (long) COPY.invokeExact(mapped, address, from, within(from, fromOffset, length), length);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long read(long pid, long remote, MemorySegment to, long offset, long length) {
        try {
            return (long) READ.invokeExact(pid, to, within(to, offset, length), remote, length);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long write(long pid, MemorySegment from, long offset, long remote, long length) {
        try {
            return (long) WRITE.invokeExact(pid, from, within(from, offset, length), remote, length);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long readSharing(
            long pid, long pidfd, long remote, MemorySegment to, long offset, long length, MemorySegment share) {
        try {
            return (long) READ_SHARING.invokeExact(pid, to, within(to, offset, length), remote, length, pidfd, share);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long openPidfd(long pid) {
        return call(PIDFD_OPEN, pid);
    }

    static void close(long descriptor) {
        call(CLOSE, descriptor);
    }

    private static long within(MemorySegment segment, long offset, long length) {
        return Objects.checkFromIndexSize(offset, length, segment.byteSize());
    }

    private static long call(MethodHandle function, long argument) {
        try {
            return (long) function.invokeExact(argument);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }
}
