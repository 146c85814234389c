package dev.weft.perf;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.spi.Fragment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * One of the kernel's counters, which follows whichever thread posts. It runs only during a measured call, since a CPU
 * has a handful of counters and a thread may serve many endpoints.
 */
final class EventCounter {
    private static final Fragment FRAGMENT = new Fragment("weft_perf", EventCounter.class);
    private static final MethodHandle THREAD = FRAGMENT.function("weft_perf_thread");
    private static final MethodHandle OPEN = FRAGMENT.function("weft_perf_open", JAVA_LONG, JAVA_LONG);
    private static final MethodHandle START = FRAGMENT.function("weft_perf_start", JAVA_LONG);
    private static final MethodHandle STOP = FRAGMENT.function("weft_perf_stop", JAVA_LONG);
    private static final MethodHandle CLOSE = FRAGMENT.function("weft_perf_close", JAVA_LONG);

    private static final int EPERM = 1;
    private static final int ENOENT = 2;
    private static final int EACCES = 13;
    private static final int ENODEV = 19;
    private static final int ENOSYS = 38;
    private static final int EOPNOTSUPP = 95;

    private final CpuEvent event;

    private final String contested;
    private long descriptor = -1;
    private long thread;
    private boolean refused;

    private @Nullable String problem;

    EventCounter(CpuEvent event) {
        this.event = event;
        contested = "The last count of " + event + " was dropped, since the kernel could not keep the counter running.";
    }

    CpuEvent event() {
        return event;
    }

    /** Why there are no counts, or null. */
    @Nullable
    String problem() {
        return problem;
    }

    /** Returns whether it can count for the calling thread. A refusal is final. */
    boolean prepare() {
        if (!refused && (descriptor < 0 || thread != currentThread())) {
            close();
            thread = currentThread();
            descriptor = open(event);
            refused = descriptor < 0;
            if (refused) {
                problem = "There are no counts of " + event + ": " + reasonFor((int) -descriptor) + ".";
            }
        }
        return !refused;
    }

    void start() {
        call(START, descriptor);
    }

    /** The events since the start, or a negative number if some may have been missed. */
    long stop() {
        long count = call(STOP, descriptor);
        problem = count < 0 ? contested : null;
        // A virtual thread may have moved to another carrier.
        if (count < 0 || thread != currentThread()) {
            close();
            return -1;
        }
        return count;
    }

    void close() {
        if (descriptor >= 0) {
            call(CLOSE, descriptor);
            descriptor = -1;
        }
    }

    private static String reasonFor(int errno) {
        if (!FRAGMENT.isLoaded()) {
            return "the perf hook has no native fragment for this platform";
        }
        return switch (errno) {
            case ENOENT, ENODEV, EOPNOTSUPP -> "this machine has no such counter, as is usual for a virtual one";
            case EPERM, EACCES ->
                "perf_event_open is not allowed here; kernel.perf_event_paranoid must be at most 2, and a container must permit the call";
            case ENOSYS -> "this kernel has no perf_event_open";
            default -> "perf_event_open failed with errno " + errno;
        };
    }

    private static long currentThread() {
        try {
            return (long) THREAD.invokeExact();
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    private static long open(CpuEvent event) {
        try {
            return (long) OPEN.invokeExact(event.type, event.config);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    private static long call(MethodHandle function, long descriptor) {
        try {
            return (long) function.invokeExact(descriptor);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }
}
