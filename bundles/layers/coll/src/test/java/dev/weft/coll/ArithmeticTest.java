package dev.weft.coll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Reduction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each predefined reduction against {@link BigInteger}, in every kind of memory and at odd offsets. */
class ArithmeticTest {
    private static final int COUNT = 1500;

    static Stream<Reduction.Predefined> reductions() {
        return EnumSet.range(AtomicOperation.MIN, AtomicOperation.BITWISE_XOR).stream()
                .flatMap(operation -> Stream.of(AtomicType.values())
                        .filter(operation::suits)
                        .map(type -> new Reduction.Predefined(operation, type)));
    }

    @ParameterizedTest
    @MethodSource("reductions")
    void givesWhatExactArithmeticGives(Reduction.Predefined reduction) {
        AtomicType type = reduction.type();
        int room = COUNT * type.size() + 8;
        Random random = new Random(1);
        for (MemorySegment left : List.of(Arena.ofAuto().allocate(room), MemorySegment.ofArray(new long[room]))) {
            MemorySegment right = Arena.ofAuto().allocate(room);
            MemorySegment expected = Arena.ofAuto().allocate(room);
            for (int i = 0; i < COUNT; i++) {
                BigInteger one = draw(random, type);
                BigInteger other = draw(random, type);
                store(left, 1 + i * type.size(), type, one);
                store(right, 3 + i * type.size(), type, other);
                store(expected, 3 + i * type.size(), type, exact(reduction.operation(), one, other));
            }

            Arithmetic.combine(reduction, left, 1, right, 3, right, 3, (long) COUNT * type.size());

            assertThat(right.mismatch(expected)).isEqualTo(-1);
        }
    }

    /** Floating values are small and not negative, so that results are exact and no zero has a sign. */
    private static BigInteger draw(Random random, AtomicType type) {
        if (random.nextInt(4) == 0) {
            return BigInteger.ZERO;
        }
        BigInteger bits = new BigInteger(type.isFloating() ? 10 : 8 * type.size(), random);
        return type.isFloating() || type.isUnsigned()
                ? bits
                : bits.subtract(BigInteger.ONE.shiftLeft(8 * type.size() - 1));
    }

    private static BigInteger exact(AtomicOperation operation, BigInteger left, BigInteger right) {
        BigInteger leftIsTrue = BigInteger.valueOf(left.abs().signum());
        BigInteger rightIsTrue = BigInteger.valueOf(right.abs().signum());
        return switch (operation) {
            case MIN -> left.min(right);
            case MAX -> left.max(right);
            case SUM -> left.add(right);
            case PRODUCT -> left.multiply(right);
            case LOGICAL_OR -> leftIsTrue.or(rightIsTrue);
            case LOGICAL_AND -> leftIsTrue.and(rightIsTrue);
            case LOGICAL_XOR -> leftIsTrue.xor(rightIsTrue);
            case BITWISE_OR -> left.or(right);
            case BITWISE_AND -> left.and(right);
            default -> left.xor(right);
        };
    }

    private static void store(MemorySegment to, int at, AtomicType type, BigInteger value) {
        ByteBuffer bytes = ByteBuffer.allocate(type.size()).order(ByteOrder.nativeOrder());
        switch (type) {
            case INT8, UINT8 -> bytes.put(value.byteValue());
            case INT16, UINT16 -> bytes.putShort(value.shortValue());
            case INT32, UINT32 -> bytes.putInt(value.intValue());
            case INT64, UINT64 -> bytes.putLong(value.longValue());
            case FLOAT -> bytes.putFloat(value.floatValue());
            case DOUBLE -> bytes.putDouble(value.doubleValue());
        }
        MemorySegment.copy(MemorySegment.ofArray(bytes.array()), 0, to, at, type.size());
    }
}
