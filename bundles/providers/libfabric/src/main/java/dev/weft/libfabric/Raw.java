package dev.weft.libfabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.weft.spi.Fragment;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.Collections;

/**
 * Memory and functions by address. libfabric's calls are pointers in tables, which its headers only wrap, so no C is
 * needed. Nothing here is checked: an address must be the library's or this bundle's, and never a program's.
 *
 * <p>Every argument is an integer or a pointer, and the caller owns the stack, so a function may be given more of them
 * than it takes. One that returns an {@code int} leaves the upper half undefined.
 */
@SuppressWarnings("restricted")
final class Raw {
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    private static final VarHandle WORD = JAVA_LONG_UNALIGNED.varHandle();
    private static final MethodHandle SIX = caller(6);
    private static final MethodHandle NINE = caller(9);
    private static final MethodHandle BRIEF_SIX = caller(6, Linker.Option.critical(false));
    private static final MethodHandle BRIEF_EIGHT = caller(8, Linker.Option.critical(false));

    private Raw() {}

    static long get(long address) {
        return (long) WORD.get(ALL, address);
    }

    static void set(long address, long value) {
        WORD.set(ALL, address, value);
    }

    static int getInt(long address) {
        return ALL.get(JAVA_INT_UNALIGNED, address);
    }

    static void setInt(long address, int value) {
        ALL.set(JAVA_INT_UNALIGNED, address, value);
    }

    static MemorySegment view(long address, long length) {
        return ALL.asSlice(address, length);
    }

    static byte[] bytes(long address, long length) {
        return address == 0 ? new byte[0] : view(address, length).toArray(JAVA_BYTE);
    }

    /** The entry of the table that an object points to. */
    static long method(long object, int table, int entry) {
        return get(get(object + table) + entry);
    }

    static long call(long function, long a, long b, long c) {
        return call(function, a, b, c, 0, 0, 0);
    }

    static long call(long function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) SIX.invokeExact(MemorySegment.ofAddress(function), a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long call(long function, long a, long b, long c, long d, long e, long f, long g, long h, long i) {
        try {
            return (long) NINE.invokeExact(MemorySegment.ofAddress(function), a, b, c, d, e, f, g, h, i);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    /** For a call that waits for nothing. It saves the fence of leaving Java, and a collection has to wait for it. */
    static long callBriefly(long function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) BRIEF_SIX.invokeExact(MemorySegment.ofAddress(function), a, b, c, d, e, f);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long callBriefly(long function, long a, long b, long c, long d, long e, long f, long g, long h) {
        try {
            return (long) BRIEF_EIGHT.invokeExact(MemorySegment.ofAddress(function), a, b, c, d, e, f, g, h);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    static long libc(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name).address();
    }

    private static MethodHandle caller(int arguments, Linker.Option... options) {
        MemoryLayout[] parameters = Collections.nCopies(arguments, JAVA_LONG).toArray(MemoryLayout[]::new);
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, parameters), options);
    }
}
