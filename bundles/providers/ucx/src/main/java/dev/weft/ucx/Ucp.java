package dev.weft.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.weft.engine.system.SystemLibrary;
import dev.weft.spi.Fragment;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The functions of UCP. All their arguments and results travel in integer registers, so each is called with longs; a
 * result that is narrower must be cast. Use it only once {@link UcxLibrary#load} has succeeded.
 */
final class Ucp {
    /** Those that no message needs. */
    enum Function {
        CONFIG_READ(3),
        CONFIG_RELEASE(1),
        INIT_VERSION(5),
        CONTEXT_PRINT_INFO(2),
        CLEANUP(1),
        WORKER_CREATE(3),
        WORKER_SET_AM_RECV_HANDLER(2),
        WORKER_GET_ADDRESS(3),
        WORKER_RELEASE_ADDRESS(2),
        WORKER_GET_EFD(2),
        WORKER_DESTROY(1),
        EP_CREATE(3),
        EP_FLUSH_NBX(2),
        EP_CLOSE_NBX(2);

        private final int arity;

        Function(int arity) {
            this.arity = arity;
        }

        String symbol() {
            return "ucp_" + name().toLowerCase(Locale.ROOT);
        }
    }

    private static final int LAST_ERROR = Abi.LAST_ERROR.value;
    private static final SystemLibrary LIBRARY = UcxLibrary.loaded();

    // None of these waits. A critical call saves the fence that would wait for the store to the peer's cache line.
    private static final MethodHandle PROGRESS = link("ucp_worker_progress", 1, Linker.Option.critical(false));
    private static final MethodHandle SEND = link("ucp_am_send_nbx", 7, Linker.Option.critical(false));
    private static final MethodHandle STATUS = link("ucp_request_check_status", 1, Linker.Option.critical(false));
    private static final MethodHandle FREE = link("ucp_request_free", 1, Linker.Option.critical(false));
    private static final MethodHandle ARM = link("ucp_worker_arm", 1);

    private static final Map<Function, MethodHandle> OTHERS = Stream.of(Function.values())
            .collect(Collectors.toMap(each -> each, each -> link(each.symbol(), each.arity)));

    private Ucp() {}

    static int progress(long worker) {
        try {
            return (int) (long) PROGRESS.invokeExact(worker);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    /** Returns 0 if the message has left, an {@linkplain #isError error}, or else a request. */
    static long send(long endpoint, long handler, long bytes, long length, long parameters) {
        try {
            return (long) SEND.invokeExact(endpoint, handler, 0L, 0L, bytes, length, parameters);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static int statusOf(long request) {
        try {
            return (byte) (long) STATUS.invokeExact(request);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static void free(long request) {
        try {
            var _ = (long) FREE.invokeExact(request);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    /** Whether the worker's descriptor will now tell of the next event. */
    static boolean arm(long worker) {
        try {
            return (byte) (long) ARM.invokeExact(worker) == 0;
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static boolean isError(long result) {
        return result < 0 && result >= LAST_ERROR;
    }

    static long call(Function function, long... arguments) {
        return call(requireNonNull(OTHERS.get(function)), arguments);
    }

    /** Calls a function that returns a status, and throws unless that is good. */
    static void check(Function function, long... arguments) throws IOException {
        int status = (byte) call(function, arguments);
        if (status != Abi.OK.value) {
            throw new IOException(function.symbol() + " says: " + describe(status));
        }
    }

    /** Calls a function of the libraries that UCP needs. */
    static long call(String symbol, long... arguments) {
        return call(link(symbol, arguments.length), arguments);
    }

    static String describe(int status) {
        return SystemLibrary.text(call("ucs_status_string", status));
    }

    /** A structure of parameters, with the mask of the fields that the caller sets. */
    static MemorySegment structure(Arena arena, long fields) {
        MemorySegment structure = arena.allocate(Abi.STRUCTURE_BYTES, Long.BYTES);
        structure.set(JAVA_LONG, 0, fields);
        return structure;
    }

    private static long call(MethodHandle function, long[] arguments) {
        try {
            return (long) function.asSpreader(long[].class, arguments.length).invokeExact(arguments);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    private static MethodHandle link(String symbol, int arity, Linker.Option... options) {
        MemoryLayout[] parameters = Collections.nCopies(arity, JAVA_LONG).toArray(MemoryLayout[]::new);
        return LIBRARY.function(symbol, FunctionDescriptor.of(JAVA_LONG, parameters), options);
    }
}
