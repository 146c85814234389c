package dev.weft.spi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import com.sun.jna.Native;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The native library in a bundle's fragment. JNA finds it and unpacks it where it can be run, but calls are
 * downcalls: JNA's own mappings are 20 times slower and keep the bundle's class loader alive, and its own loader starts a
 * thread that outlasts Weft.
 *
 * <p>The library stays loaded while this object is reachable, so keep it in a static field beside its handles.
 */
public final class Fragment {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    private final @Nullable SymbolLookup library;

    /** Loads {@code libNAME.so} from a fragment of the bundle that holds {@code host}, if one is attached. */
    public Fragment(String name, Class<?> host) {
        library = load(name, requireNonNull(host.getClassLoader()));
    }

    public boolean isLoaded() {
        return library != null;
    }

    /** A function that returns a {@code long}. Without the library it returns -1. */
    public MethodHandle function(String symbol, MemoryLayout... parameters) {
        return link(symbol, parameters);
    }

    /** The same for one that is brief and never blocks. Its call has no fence, and the JVM cannot pause it. */
    public MethodHandle criticalFunction(String symbol, MemoryLayout... parameters) {
        return link(symbol, parameters, Linker.Option.critical(false));
    }

    @SuppressWarnings("restricted")
    private MethodHandle link(String symbol, MemoryLayout[] parameters, Linker.Option... options) {
        FunctionDescriptor signature = FunctionDescriptor.of(JAVA_LONG, parameters);
        if (library == null) {
            MethodHandle failure = MethodHandles.constant(long.class, -1L);
            return MethodHandles.dropArguments(
                    failure, 0, signature.toMethodType().parameterList());
        }
        MemorySegment address =
                MemorySegment.ofAddress(library.findOrThrow(symbol).address());
        return Linker.nativeLinker().downcallHandle(address, signature, options);
    }

    /** For the catch clause that {@link MethodHandle#invokeExact} demands; a downcall throws nothing checked. */
    public static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }

    @SuppressWarnings("restricted")
    private static @Nullable SymbolLookup load(String name, ClassLoader loader) {
        String resource = com.sun.jna.Platform.RESOURCE_PREFIX + "/" + System.mapLibraryName(name);
        if (loader.getResource(resource) == null) {
            LOG.log(Level.DEBUG, "no fragment holds {0}; running on the JDK alone", resource);
            return null;
        }
        try {
            Path unpacked =
                    Native.extractFromResourcePath("/" + resource, loader).toPath();
            try {
                SymbolLookup library = SymbolLookup.libraryLookup(unpacked, Arena.ofAuto());
                LOG.log(Level.DEBUG, "loaded {0} from its fragment", resource);
                return library;
            } finally {
                Files.delete(unpacked); // a bundle's resource is never a file of its own
            }
        } catch (IOException | LinkageError | IllegalArgumentException | IllegalCallerException e) {
            LOG.log(Level.WARNING, "cannot load {0}, so running on the JDK alone: {1}", resource, e);
            return null;
        }
    }
}
