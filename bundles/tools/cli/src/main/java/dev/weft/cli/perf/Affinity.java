package dev.weft.cli.perf;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;

/** Keeps the calling thread on one core until closed, on systems that can. Threads that it starts would inherit that. */
final class Affinity implements AutoCloseable {
    private static final int MASK_BYTES = 128;

    private final BitSet allowed;

    private Affinity(BitSet allowed) {
        this.allowed = allowed;
    }

    /** Pins to the allowed core with this index, if there are at least two. */
    static Affinity pin(int index) {
        BitSet allowed = call("sched_getaffinity", new BitSet());
        if (allowed.cardinality() > 1) {
            BitSet one = new BitSet();
            one.set(allowed.stream().toArray()[index]);
            call("sched_setaffinity", one);
        }
        return new Affinity(allowed);
    }

    @Override
    public void close() {
        if (allowed.cardinality() > 1) {
            call("sched_setaffinity", allowed);
        }
    }

    /** Returns the mask as the call left it. A call that fails or does not exist leaves it unchanged. */
    @SuppressWarnings("restricted")
    private static BitSet call(String name, BitSet mask) {
        Linker linker = Linker.nativeLinker();
        Optional<MemorySegment> function = linker.defaultLookup().find(name);
        if (function.isEmpty()) {
            return mask;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(mask.toByteArray(), MASK_BYTES));
            linker.downcallHandle(function.get(), FunctionDescriptor.ofVoid(JAVA_INT, JAVA_LONG, ADDRESS))
                    .invokeExact(0, bytes.byteSize(), bytes);
            return BitSet.valueOf(bytes.toArray(JAVA_BYTE));
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + name + ": " + e, e);
        }
    }
}
