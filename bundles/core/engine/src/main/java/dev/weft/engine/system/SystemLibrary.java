package dev.weft.engine.system;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Settings;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A C library that is installed on the system. Each method that refuses one throws a {@link FabricException} with the
 * reason, fit for discovery to show.
 *
 * <pre>{@code
 * Path file = SystemLibrary.find("libucp.so.0", LIBRARY, settings);
 * SystemLibrary library = SystemLibrary.load(file, Map.of());
 * MethodHandle version = library.function("ucp_get_version_string", FunctionDescriptor.of(ADDRESS));
 * }</pre>
 *
 * <p>A library is never unloaded, since its threads, thread-local destructors and exit handlers would outlive it. It
 * belongs to no class loader, so any number of bundles and versions can load it, and it keeps none alive.
 */
public final class SystemLibrary {
    /**
     * These libraries take SIGSEGV as they load, unless told otherwise. Taking it back afterwards is too late for a
     * thread that meets a null check or a safepoint meanwhile. Any library may bring them along.
     */
    private static final Map<String, String> NO_HANDLERS = Map.of(
            "UCX_HANDLE_ERRORS", "none",
            "UCX_ERROR_SIGNALS", "",
            "UCX_DEBUG_SIGNO", "0",
            "IPATH_NO_BACKTRACE", "1",
            "HFI_NO_BACKTRACE", "1");

    private final Libc libc;
    private final Path file;
    private final MemorySegment handle;

    private SystemLibrary(Libc libc, Path file, MemorySegment handle) {
        this.libc = libc;
        this.file = file;
        this.handle = handle;
    }

    /** Declares the parameter that names a library's file, or its folder. */
    public static Parameter<Path> parameter(String name, String fileName) {
        return new Parameter<>(
                name,
                ParameterType.PATH,
                "",
                "The file " + fileName + ", or its folder. Without it, the one that the dynamic linker finds.");
    }

    /** The file that a parameter names or, if that is empty, the one that the dynamic linker would pick. Loads nothing. */
    public static Path find(String fileName, Parameter<Path> parameter, Settings settings) {
        if (!System.getProperty("os.name").equals("Linux")) {
            throw unavailable(fileName + " is used only on Linux");
        }
        Path named = settings.get(parameter);
        if (named.toString().isEmpty()) {
            Path found = new LibrarySearch().find(fileName);
            if (found == null) {
                throw unavailable(fileName + " is not installed; if it is, name it in " + parameter.variable());
            }
            return found;
        }
        Path file = Files.isDirectory(named) ? named.resolve(fileName) : named;
        if (!Files.exists(file)) {
            throw unavailable(settings.cite(parameter) + " names " + file + ", which does not exist");
        }
        return file;
    }

    /** Refuses a file if it, or a library that it needs, is no whole library for this processor. Loads nothing. */
    public static void vet(Path file) {
        try {
            new LibrarySearch().vet(file);
        } catch (IOException e) {
            throw unavailable(file + " " + e.getMessage());
        }
    }

    /** Vets and loads a file. Its constructors run as in {@link #guarded}. */
    public static SystemLibrary load(Path file, Map<String, ? extends @Nullable String> environment) {
        vet(file);
        Libc libc = libc();
        return guarded(libc, environment, () -> {
            MemorySegment handle = libc.open(file.toAbsolutePath().toString(), Libc.NOW | Libc.NEVER_UNLOAD);
            if (handle.address() == 0) {
                String reason = libc.error();
                throw unavailable(file + " cannot be loaded: " + reason);
            }
            return new SystemLibrary(libc, file, handle);
        });
    }

    /** The file from which this process has a library of this name already, or null. A symbol of it tells which. */
    public static @Nullable Path loaded(String fileName, String symbol) {
        Libc libc = libc();
        MemorySegment handle = libc.open(fileName, Libc.NOW | Libc.ONLY_IF_LOADED);
        String file = handle.address() == 0 ? "" : libc.fileAt(libc.symbol(handle, symbol));
        return file.isEmpty() ? null : Path.of(file);
    }

    /**
     * Makes calls that start a library or load its modules. C sees these variables meanwhile, and none of those whose
     * value is null. Afterwards the environment and the signal handlers are as they were.
     */
    public <T> T guarded(Map<String, ? extends @Nullable String> environment, Supplier<T> calls) {
        return guarded(libc, environment, calls);
    }

    public Path file() {
        return file;
    }

    public boolean has(String symbol) {
        return libc.symbol(handle, symbol).address() != 0;
    }

    /** The address of a symbol of this library, or of one that it needs. */
    public MemorySegment address(String symbol) {
        MemorySegment address = libc.symbol(handle, symbol);
        if (address.address() == 0) {
            throw unavailable(file + " is the wrong library, or too old: it lacks " + symbol);
        }
        return address;
    }

    @SuppressWarnings("restricted")
    public MethodHandle function(String symbol, FunctionDescriptor signature, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(address(symbol), signature, options);
    }

    /** Refuses a library whose version, as the major and the minor number, is before the least. */
    public void requireVersion(int major, int minor, int leastMajor, int leastMinor) {
        if (major < leastMajor || (major == leastMajor && minor < leastMinor)) {
            throw unavailable(file + " is too old: it has version " + major + "." + minor + ", and Weft needs "
                    + leastMajor + "." + leastMinor + " or later");
        }
    }

    /** The C string at an address, or "" for NULL. */
    public static String text(long address) {
        return Libc.text(MemorySegment.ofAddress(address));
    }

    private static synchronized <T> T guarded(
            Libc libc, Map<String, ? extends @Nullable String> variables, Supplier<T> calls) {
        Map<String, @Nullable String> all = new HashMap<>(variables);
        all.putAll(NO_HANDLERS);
        var environment = new Environment(libc);
        var handlers = new SignalHandlers(libc);
        Map<String, @Nullable String> before = environment.change(all);
        try {
            return calls.get();
        } finally {
            handlers.restore();
            environment.change(before);
        }
    }

    private static Libc libc() {
        try {
            return new Libc();
        } catch (IllegalCallerException _) {
            throw unavailable("native access is denied; start Java with --enable-native-access=ALL-UNNAMED");
        }
    }

    private static FabricException unavailable(String reason) {
        return new FabricException(ErrorCode.NO_MATCH, reason);
    }
}
