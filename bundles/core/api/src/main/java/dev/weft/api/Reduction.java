package dev.weft.api;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;

/** How a collective makes one element of two. The operation must be associative. */
public sealed interface Reduction {
    /** The bytes of one element. */
    long elementSize();

    /** If not, the operands are combined in the order of their ranks. */
    boolean commutes();

    /** An operation from {@code MIN} to {@code BITWISE_XOR} on elements in the host's byte order. */
    record Predefined(AtomicOperation operation, AtomicType type) implements Reduction {
        public Predefined {
            if (operation.compareTo(AtomicOperation.BITWISE_XOR) > 0 || !operation.suits(type)) {
                throw new IllegalArgumentException(operation + " does not reduce " + type);
            }
        }

        @Override
        public long elementSize() {
            return type.size();
        }

        @Override
        public boolean commutes() {
            return true;
        }
    }

    /** A program's own operation. What it throws fails the collective. */
    record Custom(long elementSize, boolean commutes, Combiner combiner) implements Reduction {
        public Custom {
            if (elementSize < 1) {
                throw new IllegalArgumentException("an element has at least 1 byte, not " + elementSize);
            }
            requireNonNull(combiner, "combiner");
        }
    }

    /** The arithmetic of a {@link Custom} reduction. */
    @FunctionalInterface
    interface Combiner {
        /** Sets {@code right[i] = left[i] op right[i]}. Offsets are in bytes, and need not be aligned. */
        void combine(MemorySegment left, long leftOffset, MemorySegment right, long rightOffset, long count);
    }
}
