package dev.weft.coll;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Reduction;
import java.lang.foreign.MemorySegment;

/** The predefined reductions. The result may take the place of either operand. */
final class Arithmetic {
    private Arithmetic() {}

    static void combine(
            Reduction.Predefined reduction,
            MemorySegment left,
            long leftAt,
            MemorySegment right,
            long rightAt,
            MemorySegment result,
            long resultAt,
            long length) {
        AtomicOperation operation = reduction.operation();
        AtomicType type = reduction.type();
        if (type == AtomicType.DOUBLE) {
            for (long i = 0; i < length; i += Double.BYTES) {
                result.set(
                        JAVA_DOUBLE_UNALIGNED,
                        resultAt + i,
                        real(
                                operation,
                                left.get(JAVA_DOUBLE_UNALIGNED, leftAt + i),
                                right.get(JAVA_DOUBLE_UNALIGNED, rightAt + i)));
            }
        } else if (type == AtomicType.FLOAT) {
            for (long i = 0; i < length; i += Float.BYTES) {
                result.set(JAVA_FLOAT_UNALIGNED, resultAt + i, (float) real(
                        operation,
                        left.get(JAVA_FLOAT_UNALIGNED, leftAt + i),
                        right.get(JAVA_FLOAT_UNALIGNED, rightAt + i)));
            }
        } else {
            int size = type.size();
            boolean unsigned = type.isUnsigned();
            for (long i = 0; i < length; i += size) {
                store(
                        result,
                        resultAt + i,
                        size,
                        whole(operation, unsigned, load(left, leftAt + i, size), load(right, rightAt + i, size)));
            }
        }
    }

    private static double real(AtomicOperation operation, double left, double right) {
        if (operation == AtomicOperation.SUM) {
            return left + right;
        }
        return switch (operation) {
            case PRODUCT -> left * right;
            case MIN -> Math.min(left, right);
            case MAX -> Math.max(left, right);
            default -> whole(operation, false, left != 0 ? 1 : 0, right != 0 ? 1 : 0);
        };
    }

    /** Widening by the sign keeps the order of unsigned numbers too. */
    private static long whole(AtomicOperation operation, boolean unsigned, long left, long right) {
        return switch (operation) {
            case SUM -> left + right;
            case PRODUCT -> left * right;
            case MIN -> (unsigned ? Long.compareUnsigned(left, right) < 0 : left < right) ? left : right;
            case MAX -> (unsigned ? Long.compareUnsigned(left, right) < 0 : left < right) ? right : left;
            case LOGICAL_OR -> left != 0 || right != 0 ? 1 : 0;
            case LOGICAL_AND -> left != 0 && right != 0 ? 1 : 0;
            case LOGICAL_XOR -> (left != 0) != (right != 0) ? 1 : 0;
            case BITWISE_OR -> left | right;
            case BITWISE_AND -> left & right;
            case BITWISE_XOR -> left ^ right;
            default -> throw new IllegalArgumentException(operation + " is no reduction");
        };
    }

    private static long load(MemorySegment from, long at, int size) {
        return switch (size) {
            case Byte.BYTES -> from.get(JAVA_BYTE, at);
            case Short.BYTES -> from.get(JAVA_SHORT_UNALIGNED, at);
            case Integer.BYTES -> from.get(JAVA_INT_UNALIGNED, at);
            default -> from.get(JAVA_LONG_UNALIGNED, at);
        };
    }

    private static void store(MemorySegment to, long at, int size, long value) {
        switch (size) {
            case Byte.BYTES -> to.set(JAVA_BYTE, at, (byte) value);
            case Short.BYTES -> to.set(JAVA_SHORT_UNALIGNED, at, (short) value);
            case Integer.BYTES -> to.set(JAVA_INT_UNALIGNED, at, (int) value);
            default -> to.set(JAVA_LONG_UNALIGNED, at, value);
        }
    }
}
