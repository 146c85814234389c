package dev.weft.engine.system;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.spi.Fragment;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The calls of the C library that loading takes. It is an object so that a refusal of native access is no broken class. */
@SuppressWarnings("restricted")
final class Libc {
    static final int NOW = 2;
    static final int ONLY_IF_LOADED = 4;
    static final int NEVER_UNLOAD = 0x1000;

    private final MethodHandle dlopen = link("dlopen", ADDRESS, ADDRESS, JAVA_INT);
    private final MethodHandle dlsym = link("dlsym", ADDRESS, ADDRESS, ADDRESS);
    private final MethodHandle dladdr = link("dladdr", JAVA_INT, ADDRESS, ADDRESS);
    private final MethodHandle dlerror = link("dlerror", ADDRESS);
    private final MethodHandle sigaction = link("sigaction", JAVA_INT, JAVA_INT, ADDRESS, ADDRESS);

    /** The library's handle, or NULL. */
    MemorySegment open(String file, int flags) {
        try (Arena arena = Arena.ofConfined()) {
            error(); // the first call of a handle looks up the JVM's own symbols, which would clear the error
            return (MemorySegment) dlopen.invokeExact(arena.allocateFrom(file), flags);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    String error() {
        try {
            return text((MemorySegment) dlerror.invokeExact());
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    /** A symbol of a library or, for a NULL one, of the process. NULL if there is none. */
    MemorySegment symbol(MemorySegment library, String name) {
        try (Arena arena = Arena.ofConfined()) {
            return (MemorySegment) dlsym.invokeExact(library, arena.allocateFrom(name));
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    /** The file that is mapped at an address, or "". */
    String fileAt(MemorySegment address) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = arena.allocate(ADDRESS, 4);
            return (int) dladdr.invokeExact(address, info) == 0 ? "" : text(info.get(ADDRESS, 0));
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    boolean signalAction(int signal, MemorySegment action, MemorySegment previous) {
        try {
            return (int) sigaction.invokeExact(signal, action, previous) == 0;
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static String text(MemorySegment pointer) {
        return pointer.address() == 0 ? "" : pointer.reinterpret(Long.MAX_VALUE).getString(0);
    }

    static MethodHandle link(String name, MemoryLayout result, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(result, parameters));
    }
}
