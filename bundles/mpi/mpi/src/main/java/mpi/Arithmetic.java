package mpi;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Reduction;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The predefined operations. The fabric computes on plain numbers; pairs and complex products are computed here. */
enum Arithmetic {
    MAX(AtomicOperation.MAX),
    MIN(AtomicOperation.MIN),
    SUM(AtomicOperation.SUM),
    PROD(AtomicOperation.PRODUCT),
    LAND(AtomicOperation.LOGICAL_AND),
    LOR(AtomicOperation.LOGICAL_OR),
    LXOR(AtomicOperation.LOGICAL_XOR),
    BAND(AtomicOperation.BITWISE_AND),
    BOR(AtomicOperation.BITWISE_OR),
    BXOR(AtomicOperation.BITWISE_XOR),
    MINLOC(null),
    MAXLOC(null),
    REPLACE(AtomicOperation.WRITE),
    NO_OP(AtomicOperation.READ);

    final @Nullable AtomicOperation atomic;

    Arithmetic(@Nullable AtomicOperation atomic) {
        this.atomic = atomic;
    }

    /** The fabric's name for a kind of element, or null if it has none. */
    static @Nullable AtomicType atomicType(Basic basic) {
        return switch (basic) {
            case BYTE, BOOLEAN -> AtomicType.UINT8;
            case CHAR -> AtomicType.UINT16;
            case SHORT -> AtomicType.INT16;
            case INT -> AtomicType.INT32;
            case LONG -> AtomicType.INT64;
            case FLOAT -> AtomicType.FLOAT;
            case DOUBLE -> AtomicType.DOUBLE;
            default -> null;
        };
    }

    /** The reduction of packed elements, or null if this operation does not apply to them. */
    @Nullable
    Reduction on(Basic basic) {
        return switch (basic) {
            case FLOAT_COMPLEX, DOUBLE_COMPLEX -> onComplex(basic);
            case INT2, SHORT_INT, LONG_INT, FLOAT_INT, DOUBLE_INT -> onPairs(basic);
            default -> onNumbers(basic);
        };
    }

    private @Nullable Reduction onNumbers(Basic basic) {
        AtomicType type = atomicType(basic);
        if (type == null || atomic == null) {
            return null;
        }
        boolean applies = switch (this) {
            case MAX, MIN -> true;
            case SUM, PROD -> basic != Basic.BOOLEAN;
            case LAND, LOR, LXOR, BAND, BOR, BXOR -> !type.isFloating();
            default -> false;
        };
        return applies ? new Reduction.Predefined(atomic, type) : null;
    }

    private @Nullable Reduction onComplex(Basic basic) {
        boolean single = basic == Basic.FLOAT_COMPLEX;
        return switch (this) {
            case SUM -> onNumbers(single ? Basic.FLOAT : Basic.DOUBLE);
            case PROD -> elementwise(basic, single ? Arithmetic::multiplyFloats : Arithmetic::multiplyDoubles);
            default -> null;
        };
    }

    private @Nullable Reduction onPairs(Basic basic) {
        if (this != MINLOC && this != MAXLOC) {
            return null;
        }
        int index = basic.size - Integer.BYTES;
        return elementwise(basic, (left, l, right, r) -> {
            int order = compareValues(basic, left, l, right, r) * (this == MINLOC ? 1 : -1);
            if (order < 0
                    || (order == 0
                            && left.get(JAVA_INT_UNALIGNED, l + index) < right.get(JAVA_INT_UNALIGNED, r + index))) {
                MemorySegment.copy(left, l, right, r, basic.size);
            }
        });
    }

    private interface Element {
        void combine(MemorySegment left, long leftOffset, MemorySegment right, long rightOffset);
    }

    private static Reduction elementwise(Basic basic, Element element) {
        return new Reduction.Custom(basic.size, true, (left, leftOffset, right, rightOffset, count) -> {
            for (long at = 0; at < count * basic.size; at += basic.size) {
                element.combine(left, leftOffset + at, right, rightOffset + at);
            }
        });
    }

    /** Adding zero makes the two zeros equal. NaN is the largest value, so the order is total. */
    private static int compareValues(Basic pair, MemorySegment left, long l, MemorySegment right, long r) {
        return switch (pair) {
            case SHORT_INT -> Short.compare(left.get(JAVA_SHORT_UNALIGNED, l), right.get(JAVA_SHORT_UNALIGNED, r));
            case LONG_INT -> Long.compare(left.get(JAVA_LONG_UNALIGNED, l), right.get(JAVA_LONG_UNALIGNED, r));
            case FLOAT_INT ->
                Float.compare(left.get(JAVA_FLOAT_UNALIGNED, l) + 0f, right.get(JAVA_FLOAT_UNALIGNED, r) + 0f);
            case DOUBLE_INT ->
                Double.compare(left.get(JAVA_DOUBLE_UNALIGNED, l) + 0d, right.get(JAVA_DOUBLE_UNALIGNED, r) + 0d);
            default -> Integer.compare(left.get(JAVA_INT_UNALIGNED, l), right.get(JAVA_INT_UNALIGNED, r));
        };
    }

    private static void multiplyFloats(MemorySegment left, long l, MemorySegment right, long r) {
        float a = left.get(JAVA_FLOAT_UNALIGNED, l), b = left.get(JAVA_FLOAT_UNALIGNED, l + Float.BYTES);
        float c = right.get(JAVA_FLOAT_UNALIGNED, r), d = right.get(JAVA_FLOAT_UNALIGNED, r + Float.BYTES);
        right.set(JAVA_FLOAT_UNALIGNED, r, a * c - b * d);
        right.set(JAVA_FLOAT_UNALIGNED, r + Float.BYTES, a * d + b * c);
    }

    private static void multiplyDoubles(MemorySegment left, long l, MemorySegment right, long r) {
        double a = left.get(JAVA_DOUBLE_UNALIGNED, l), b = left.get(JAVA_DOUBLE_UNALIGNED, l + Double.BYTES);
        double c = right.get(JAVA_DOUBLE_UNALIGNED, r), d = right.get(JAVA_DOUBLE_UNALIGNED, r + Double.BYTES);
        right.set(JAVA_DOUBLE_UNALIGNED, r, a * c - b * d);
        right.set(JAVA_DOUBLE_UNALIGNED, r + Double.BYTES, a * d + b * c);
    }
}
