package dev.weft.conformance;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.stream.LongStream;

/** What fi_atomic(3) says that each operation makes of one element, in exact numbers and with no regard for speed. */
final class AtomicModel {
    private static final double[] REALS = {0, -0.0, 1, -1, 0.1, -2.5, 3e38, Double.NEGATIVE_INFINITY};

    private final AtomicType type;
    private final int bits;

    AtomicModel(AtomicType type) {
        this.type = type;
        bits = Byte.SIZE * type.size();
    }

    /** The bits of an element, from so few that many pairs are equal, and with the extremes among them. */
    long sample(Random random) {
        if (type.isFloating()) {
            return encode(REALS[random.nextInt(REALS.length)]);
        }
        long[] integers = {0, 1, 2, -1, 1L << (bits - 1), (1L << (bits - 1)) - 1, random.nextLong()};
        return cut(integers[random.nextInt(integers.length)]);
    }

    long apply(AtomicOperation operation, long target, long operand, long compared) {
        return cut(
                switch (operation) {
                    case MIN -> compare(operand, target) < 0 ? operand : target;
                    case MAX -> compare(operand, target) > 0 ? operand : target;
                    case SUM ->
                        type.isFloating()
                                ? encode(real(target) + real(operand))
                                : whole(target).add(whole(operand)).longValue();
                    case PRODUCT ->
                        type.isFloating()
                                ? encode(real(target) * real(operand))
                                : whole(target).multiply(whole(operand)).longValue();
                    case LOGICAL_OR -> truth(isTrue(target) || isTrue(operand));
                    case LOGICAL_AND -> truth(isTrue(target) && isTrue(operand));
                    case LOGICAL_XOR -> truth(isTrue(target) ^ isTrue(operand));
                    case BITWISE_OR -> target | operand;
                    case BITWISE_AND -> target & operand;
                    case BITWISE_XOR -> target ^ operand;
                    case READ -> target;
                    case WRITE -> operand;
                    case SWAP_IF_EQUAL -> compare(compared, target) == 0 ? operand : target;
                    case SWAP_IF_NOT_EQUAL -> compare(compared, target) != 0 ? operand : target;
                    case SWAP_IF_AT_MOST -> compare(compared, target) <= 0 ? operand : target;
                    case SWAP_IF_LESS -> compare(compared, target) < 0 ? operand : target;
                    case SWAP_IF_AT_LEAST -> compare(compared, target) >= 0 ? operand : target;
                    case SWAP_IF_GREATER -> compare(compared, target) > 0 ? operand : target;
                    case SWAP_MASKED -> target ^ ((target ^ operand) & compared);
                });
    }

    /** The elements as they lie in memory. */
    MemorySegment pack(long[] elements) {
        ByteBuffer bytes = ByteBuffer.allocate(elements.length * type.size()).order(ByteOrder.nativeOrder());
        for (long element : elements) {
            switch (bits) {
                case Byte.SIZE -> bytes.put((byte) element);
                case Short.SIZE -> bytes.putShort((short) element);
                case Integer.SIZE -> bytes.putInt((int) element);
                default -> bytes.putLong(element);
            }
        }
        return MemorySegment.ofArray(bytes.array());
    }

    /** Every NaN counts as the same, since processors differ in which one they make. */
    long[] unpack(MemorySegment memory) {
        ByteBuffer bytes =
                ByteBuffer.wrap(memory.toArray(ValueLayout.JAVA_BYTE)).order(ByteOrder.nativeOrder());
        return LongStream.generate(() -> cut(
                        switch (bits) {
                            case Byte.SIZE -> bytes.get();
                            case Short.SIZE -> bytes.getShort();
                            case Integer.SIZE -> bytes.getInt();
                            default -> bytes.getLong();
                        }))
                .limit(memory.byteSize() / type.size())
                .map(element -> type.isFloating() ? cut(encode(real(element))) : element)
                .toArray();
    }

    private int compare(long left, long right) {
        // Adding zero turns -0.0 into 0.0.
        return type.isFloating()
                ? Double.compare(real(left) + 0.0, real(right) + 0.0)
                : whole(left).compareTo(whole(right));
    }

    private boolean isTrue(long element) {
        return compare(element, 0) != 0;
    }

    private long truth(boolean value) {
        return !value ? 0 : type.isFloating() ? encode(1) : 1;
    }

    private BigInteger whole(long element) {
        BigInteger unsigned = new BigInteger(Long.toUnsignedString(cut(element)));
        return !type.isUnsigned() && unsigned.testBit(bits - 1)
                ? unsigned.subtract(BigInteger.ONE.shiftLeft(bits))
                : unsigned;
    }

    private double real(long element) {
        return type == AtomicType.FLOAT ? Float.intBitsToFloat((int) element) : Double.longBitsToDouble(element);
    }

    private long encode(double real) {
        return type == AtomicType.FLOAT ? cut(Float.floatToIntBits((float) real)) : Double.doubleToLongBits(real);
    }

    private long cut(long element) {
        return element & (-1L >>> (Long.SIZE - bits));
    }
}
