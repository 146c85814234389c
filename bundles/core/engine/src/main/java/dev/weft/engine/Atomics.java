package dev.weft.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.weft.api.AtomicArithmetic;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Flags;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Applies atomics to memory. In native memory each element changes by a hardware compare-and-set, so that it is atomic
 * against other domains and processes too. On the heap only this domain's gate protects it.
 */
final class Atomics {
    private static final VarHandle INT = JAVA_INT.varHandle();
    private static final VarHandle LONG = JAVA_LONG.varHandle();
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    private Atomics() {}

    static int rightsFor(AtomicOperation operation, boolean fetches) {
        return (operation == AtomicOperation.READ ? 0 : Flags.REMOTE_WRITE) | (fetches ? Flags.REMOTE_READ : 0);
    }

    static boolean fits(Object memory, long offset, long length, AtomicType type) {
        return memory instanceof MemorySegment segment
                && ((length | (segment.isNative() ? segment.address() + offset : 0)) & (type.size() - 1)) == 0;
    }

    static void apply(
            AtomicOperation operation,
            AtomicType type,
            MemorySegment memory,
            long offset,
            long length,
            MemorySegment operands,
            long operandsAt,
            MemorySegment compared,
            long comparedAt,
            @Nullable MemorySegment results,
            long resultsAt) {
        for (long done = 0; done != length; done += type.size()) {
            long operand = operation == AtomicOperation.READ ? 0 : get(type, operands, operandsAt + done);
            long comparison = operation.compares() ? get(type, compared, comparedAt + done) : 0;
            long earlier = update(operation, type, memory, offset + done, operand, comparison);
            if (results != null) {
                set(type, results, resultsAt + done, earlier);
            }
        }
    }

    /** Returns the value that the element had. */
    private static long update(
            AtomicOperation operation, AtomicType type, MemorySegment memory, long at, long operand, long compared) {
        if (type.size() == Long.BYTES && memory.isNative()) {
            return operation == AtomicOperation.SUM && !type.isFloating()
                    ? (long) LONG.getAndAdd(memory, at, operand)
                    : updateLong(operation, type, memory, at, operand, compared);
        }
        long word = at - ((memory.address() + at) & (Integer.BYTES - 1));
        if (memory.isNative() && word >= 0 && word + Integer.BYTES <= memory.byteSize()) {
            return updateInWord(operation, type, memory, word, (int) (at - word), operand, compared);
        }
        // On the heap, or in a word that juts out of the region, which no other process reaches by itself.
        long earlier = get(type, memory, at);
        long next = AtomicArithmetic.apply(operation, type, earlier, operand, compared);
        if (next != earlier) {
            set(type, memory, at, next);
        }
        return earlier;
    }

    private static long updateLong(
            AtomicOperation operation, AtomicType type, MemorySegment memory, long at, long operand, long compared) {
        while (true) {
            long earlier = (long) LONG.getVolatile(memory, at);
            long next = AtomicArithmetic.apply(operation, type, earlier, operand, compared);
            if (next == earlier || (boolean) LONG.compareAndSet(memory, at, earlier, next)) {
                return earlier;
            }
        }
    }

    private static long updateInWord(
            AtomicOperation operation,
            AtomicType type,
            MemorySegment memory,
            long word,
            int within,
            long operand,
            long compared) {
        int shift = Byte.SIZE * (LITTLE_ENDIAN ? within : Integer.BYTES - type.size() - within);
        int mask = -1 >>> (Integer.SIZE - Byte.SIZE * type.size()) << shift;
        while (true) {
            int whole = (int) INT.getVolatile(memory, word);
            long earlier = AtomicArithmetic.widen(type, whole >>> shift);
            int next = (whole & ~mask)
                    | (((int) AtomicArithmetic.apply(operation, type, earlier, operand, compared) << shift) & mask);
            if (next == whole || (boolean) INT.compareAndSet(memory, word, whole, next)) {
                return earlier;
            }
        }
    }

    private static long get(AtomicType type, MemorySegment memory, long at) {
        return switch (type.size()) {
            case Long.BYTES -> memory.get(JAVA_LONG_UNALIGNED, at);
            case Integer.BYTES -> AtomicArithmetic.widen(type, memory.get(JAVA_INT_UNALIGNED, at));
            case Short.BYTES -> AtomicArithmetic.widen(type, memory.get(JAVA_SHORT_UNALIGNED, at));
            default -> AtomicArithmetic.widen(type, memory.get(JAVA_BYTE, at));
        };
    }

    private static void set(AtomicType type, MemorySegment memory, long at, long value) {
        switch (type.size()) {
            case Long.BYTES -> memory.set(JAVA_LONG_UNALIGNED, at, value);
            case Integer.BYTES -> memory.set(JAVA_INT_UNALIGNED, at, (int) value);
            case Short.BYTES -> memory.set(JAVA_SHORT_UNALIGNED, at, (short) value);
            default -> memory.set(JAVA_BYTE, at, (byte) value);
        }
    }
}
