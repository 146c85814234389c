package dev.weft.ucx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.engine.system.SystemLibrary;
import dev.weft.spi.Fragment;
import dev.weft.spi.Log;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one UCX of this process. Its libraries find each other by name, so a second version would mix with the first. */
final class UcxLibrary {
    static final String FILE = "libucp.so.0";
    static final int MAJOR = 1;
    static final int OLDEST_MINOR = 13;

    private static final int NEWEST_MINOR = 22;
    private static final String GET_VERSION = "ucp_get_version";
    private static final List<String> FOR_MESSAGES = List.of(
            "ucp_worker_progress", "ucp_am_send_nbx", "ucp_request_check_status", "ucp_request_free", "ucp_worker_arm");
    private static final Logger LOG = Log.of(UcxProvider.NAME, Log.Subsystem.CORE);

    private static @Nullable SystemLibrary library;
    private static String version = "";

    private UcxLibrary() {}

    /** Loads the library unless that is done, or throws {@link FabricException} with the reason. */
    static synchronized SystemLibrary load(Path file, Map<String, String> environment) {
        if (library != null) {
            requireSame(library.file(), file);
            return library;
        }
        SystemLibrary.vet(file);
        requireSame(SystemLibrary.loaded(FILE, GET_VERSION), file);
        vetModules(file);
        SystemLibrary candidate = SystemLibrary.load(file, environment);
        int[] numbers = versionOf(candidate);
        candidate.requireVersion(numbers[0], numbers[1], MAJOR, OLDEST_MINOR);
        version = numbers[0] + "." + numbers[1] + "." + numbers[2];
        LOG.log(Level.DEBUG, "loaded UCX {0} from {1}", version, file);
        if (numbers[0] != MAJOR || numbers[1] > NEWEST_MINOR) {
            LOG.log(
                    Level.WARNING,
                    "{0} is UCX {1}, and this provider was written for {2}.{3} to {2}.{4}",
                    file,
                    version,
                    MAJOR,
                    OLDEST_MINOR,
                    NEWEST_MINOR);
        }
        Stream.concat(FOR_MESSAGES.stream(), Stream.of(Ucp.Function.values()).map(Ucp.Function::symbol))
                .forEach(candidate::address);
        if (!UcxFragment.isLoaded()) {
            throw UcxProvider.declined("its native fragment is not installed; building that needs a C compiler");
        }
        library = candidate;
        return candidate;
    }

    static synchronized SystemLibrary loaded() {
        return requireNonNull(library);
    }

    static synchronized String version() {
        return version;
    }

    private static void requireSame(@Nullable Path present, Path file) {
        try {
            if (present != null && !present.equals(file) && !Files.isSameFile(present, file)) {
                throw UcxProvider.declined(file + " cannot be loaded beside " + present + ", which this process has");
            }
        } catch (IOException e) {
            throw UcxProvider.declined("cannot tell " + file + " from the UCX that this process has: " + e);
        }
    }

    /** UCX loads these by itself. */
    private static void vetModules(Path file) {
        try (var modules = Files.newDirectoryStream(file.toRealPath().resolveSibling("ucx"), "libuc[smtp]_*.so.0")) {
            for (Path module : modules) {
                if (Files.exists(module)) {
                    SystemLibrary.vet(module);
                }
            }
        } catch (IOException _) {
            // Without the folder it has only its built-in transports.
        }
    }

    private static int[] versionOf(SystemLibrary candidate) {
        MethodHandle getVersion = candidate.function(GET_VERSION, FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS));
        MemorySegment numbers = Arena.ofAuto().allocate(JAVA_INT, 3);
        try {
            getVersion.invokeExact(numbers, numbers.asSlice(Integer.BYTES), numbers.asSlice(2 * Integer.BYTES));
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
        return numbers.toArray(JAVA_INT);
    }
}
