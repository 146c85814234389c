package dev.weft.api;

/** What each atomic operation makes of one element. Values are their bits, widened as their type is signed or not. */
public final class AtomicArithmetic {
    private AtomicArithmetic() {}

    public static long apply(AtomicOperation operation, AtomicType type, long target, long operand, long compared) {
        return switch (operation) {
            case MIN -> isLess(type, operand, target) ? operand : target;
            case MAX -> isLess(type, target, operand) ? operand : target;
            case SUM -> type.isFloating() ? bits(type, real(type, target) + real(type, operand)) : target + operand;
            case PRODUCT -> type.isFloating() ? bits(type, real(type, target) * real(type, operand)) : target * operand;
            case LOGICAL_OR -> truth(type, isTrue(type, target) || isTrue(type, operand));
            case LOGICAL_AND -> truth(type, isTrue(type, target) && isTrue(type, operand));
            case LOGICAL_XOR -> truth(type, isTrue(type, target) != isTrue(type, operand));
            case BITWISE_OR -> target | operand;
            case BITWISE_AND -> target & operand;
            case BITWISE_XOR -> target ^ operand;
            case READ -> target;
            case WRITE -> operand;
            case SWAP_IF_EQUAL -> isEqual(type, compared, target) ? operand : target;
            case SWAP_IF_NOT_EQUAL -> isEqual(type, compared, target) ? target : operand;
            case SWAP_IF_AT_MOST ->
                isLess(type, compared, target) || isEqual(type, compared, target) ? operand : target;
            case SWAP_IF_LESS -> isLess(type, compared, target) ? operand : target;
            case SWAP_IF_AT_LEAST ->
                isLess(type, target, compared) || isEqual(type, compared, target) ? operand : target;
            case SWAP_IF_GREATER -> isLess(type, target, compared) ? operand : target;
            case SWAP_MASKED -> (operand & compared) | (target & ~compared);
        };
    }

    /** Takes the element from the low bits of a word. */
    public static long widen(AtomicType type, long bits) {
        int spare = Long.SIZE - Byte.SIZE * type.size();
        return type.isUnsigned() ? bits << spare >>> spare : bits << spare >> spare;
    }

    private static boolean isLess(AtomicType type, long left, long right) {
        if (type.isFloating()) {
            return real(type, left) < real(type, right);
        }
        return type.isUnsigned() ? Long.compareUnsigned(left, right) < 0 : left < right;
    }

    private static boolean isEqual(AtomicType type, long left, long right) {
        return type.isFloating() ? real(type, left) == real(type, right) : left == right;
    }

    private static boolean isTrue(AtomicType type, long value) {
        return !isEqual(type, value, 0);
    }

    private static long truth(AtomicType type, boolean value) {
        int number = value ? 1 : 0;
        return type.isFloating() ? bits(type, number) : number;
    }

    /** A sum or product of two floats, made as doubles and then rounded, is the one that floats give. */
    private static double real(AtomicType type, long bits) {
        return type == AtomicType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private static long bits(AtomicType type, double real) {
        return type == AtomicType.FLOAT ? Float.floatToRawIntBits((float) real) : Double.doubleToRawLongBits(real);
    }
}
