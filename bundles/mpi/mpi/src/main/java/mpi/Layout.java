package mpi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a datatype's bytes lie, all in bytes. It is a tree, so a vector of any length takes the same room. Nothing in it
 * changes, so operations go on using it after the datatype is freed.
 *
 * @param size the bytes of data
 * @param lower where an item begins, which with {@code upper} gives the distance between items
 * @param first the lowest byte of data, and {@code end} one past the highest
 * @param elements how many primitive values an item has
 * @param dense whether the data is one run, in order
 * @param resized whether the program set the bounds, which then outrank those of the data beside it
 * @param basic the kind of every element, or null if they differ
 */
record Layout(
        long size,
        long lower,
        long upper,
        long first,
        long end,
        long elements,
        int alignment,
        boolean dense,
        boolean resized,
        @Nullable Basic basic,
        List<Block> blocks) {

    /** {@code repeats} rows, {@code stride} bytes apart, of {@code count} consecutive items each. */
    record Block(long displacement, int repeats, long stride, int count, Layout item) {
        Block(long displacement, int count, Layout item) {
            this(displacement, 1, 0, count, item);
        }

        long items() {
            return (long) repeats * count;
        }

        /** Where the lowest item lies. */
        long lowest() {
            return Math.addExact(displacement, Math.addExact(Math.min(0, rows()), Math.min(0, row())));
        }

        long highest() {
            return Math.addExact(displacement, Math.addExact(Math.max(0, rows()), Math.max(0, row())));
        }

        boolean dense() {
            return item.isOneRun(count) && (repeats == 1 || stride == count * item.size);
        }

        private long rows() {
            return Math.multiplyExact(repeats - 1L, stride);
        }

        private long row() {
            return Math.multiplyExact(count - 1L, item.extent());
        }
    }

    /** Is shown each stretch of data, in the order of the message. */
    interface Runs {
        /** Returns whether to go on. */
        boolean accept(long offset, long length);
    }

    static Layout primitive(Basic basic, int alignment) {
        return new Layout(basic.size, 0, basic.size, 0, basic.size, 1, alignment, true, false, basic, List.of());
    }

    /**
     * Joins blocks, and rounds the extent up to the alignment, as a C compiler does with a struct.
     *
     * @throws ArithmeticException if the result is too large to address
     */
    static Layout of(List<Block> given) {
        List<Block> blocks =
                given.stream().filter(b -> b.items() > 0 && b.item.size > 0).toList();
        long size = 0, elements = 0, first = Long.MAX_VALUE, end = Long.MIN_VALUE;
        int alignment = 1;
        boolean dense = true;
        Basic basic = given.isEmpty() ? null : (blocks.isEmpty() ? given : blocks).getFirst().item.basic;
        for (Block block : blocks) {
            Layout item = block.item;
            long start = Math.addExact(block.lowest(), item.first);
            dense &= block.dense() && (size == 0 || start == end);
            first = Math.min(first, start);
            end = Math.max(end, Math.addExact(block.highest(), item.end));
            size = Math.addExact(size, Math.multiplyExact(block.items(), item.size));
            elements += block.items() * item.elements;
            alignment = Math.max(alignment, item.alignment);
            basic = basic == item.basic ? basic : null;
        }
        List<Block> marked =
                given.stream().filter(b -> b.items() > 0 && b.item.resized).toList();
        List<Block> bounding = marked.isEmpty() ? blocks : marked;
        long lower = bounding.stream()
                .mapToLong(b -> b.lowest() + b.item.lower)
                .min()
                .orElse(0);
        long upper = bounding.stream()
                .mapToLong(b -> b.highest() + b.item.upper)
                .max()
                .orElse(0);
        if (marked.isEmpty()) {
            upper += Math.floorMod(lower - upper, alignment);
        }
        return new Layout(
                size,
                lower,
                upper,
                size == 0 ? 0 : first,
                size == 0 ? 0 : end,
                elements,
                alignment,
                dense,
                !marked.isEmpty(),
                basic,
                blocks);
    }

    Layout resize(long lowerBound, long extent) {
        return new Layout(
                size, lowerBound, lowerBound + extent, first, end, elements, alignment, dense, true, basic, blocks);
    }

    Layout as(Basic kind) {
        return new Layout(size, lower, upper, first, end, elements, alignment, dense, resized, kind, blocks);
    }

    long extent() {
        return upper - lower;
    }

    boolean isOneRun(long count) {
        return dense && (count == 1 || extent() == size);
    }

    /** Whether any number of items lie in memory just as they do in a message. */
    boolean isPlain() {
        return dense && first == 0 && extent() == size;
    }

    /** The lowest byte that so many items touch. */
    long first(long count) {
        return first + Math.min(0, Math.multiplyExact(count - 1, extent()));
    }

    /** One past the highest byte that so many items touch. */
    long end(long count) {
        return end + Math.max(0, Math.multiplyExact(count - 1, extent()));
    }

    /** Shows the data of {@code count} items at {@code base}, and returns whether it got to the end. */
    boolean forEachRun(long base, long count, Runs runs) {
        if (count == 0 || size == 0) {
            return true;
        }
        if (isOneRun(count)) {
            return runs.accept(base + first, count * size);
        }
        for (long i = 0; i < count; i++) {
            long at = base + i * extent();
            if (!(dense ? runs.accept(at + first, size) : forEachRunOfItem(at, runs))) {
                return false;
            }
        }
        return true;
    }

    private boolean forEachRunOfItem(long base, Runs runs) {
        for (int b = 0; b < blocks.size(); b++) {
            Block block = blocks.get(b);
            for (int row = 0; row < block.repeats; row++) {
                if (!block.item.forEachRun(base + block.displacement + row * block.stride, block.count, runs)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** How many primitive values the first bytes of a message hold, or -1 if they end inside one. */
    long elementsIn(long bytes) {
        if (size == 0) {
            return 0;
        }
        long found = bytes / size * elements;
        long rest = bytes % size;
        for (Block block : blocks) {
            long taken = Math.min(rest, block.items() * block.item.size);
            long inBlock = block.item.elementsIn(taken);
            if (inBlock < 0) {
                return -1;
            }
            found += inBlock;
            rest -= taken;
        }
        return rest == 0 ? found : -1;
    }

    /** How many bytes the first primitive values of a message take. */
    long bytesOf(long values) {
        if (elements == 0) {
            return 0;
        }
        long bytes = values / elements * size;
        long rest = values % elements;
        for (Block block : blocks) {
            long taken = Math.min(rest, block.items() * block.item.elements);
            bytes += block.item.bytesOf(taken);
            rest -= taken;
        }
        return bytes;
    }
}
