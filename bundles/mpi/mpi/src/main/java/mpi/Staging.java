package mpi;

import static java.util.Objects.requireNonNullElse;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a collective its buffers as packed bytes, from offset 0. Those that are so already are used where they lie. Ask for the output
 * first: an input in the same buffer is then copied.
 */
@SuppressWarnings("ReferenceEquality") // buffers with equal content are still different memory
final class Staging {
    /** Where each rank's share lies. */
    static final class Placed {
        final MemorySegment memory;
        final long[] offsets;
        final long[] lengths;

        Placed(MemorySegment memory, long[] offsets, long[] lengths) {
            this.memory = memory;
            this.offsets = offsets;
            this.lengths = lengths;
        }
    }

    private record Delivery(Items items, MemorySegment packed, long offset) {}

    private final List<MemorySegment> borrowed = new ArrayList<>();
    private final List<Delivery> deliveries = new ArrayList<>();
    private @Nullable Object written;

    MemorySegment input(@Nullable Object buf, long count, Datatype type) throws MPIException {
        MemorySegment memory = buf == written ? null : Items.plain(buf, count, type, false);
        if (memory != null) {
            return memory;
        }
        Items items = Items.of(buf, count, type, false);
        memory = borrow(items.bytes());
        items.pack(memory, 0);
        return memory;
    }

    /** With {@code preload}, the result starts as what the buffer holds. */
    MemorySegment output(@Nullable Object buf, long count, Datatype type, boolean preload) throws MPIException {
        written = buf;
        MemorySegment memory = Items.plain(buf, count, type, true);
        if (memory != null) {
            return memory;
        }
        Items items = Items.of(buf, count, type, true);
        memory = borrow(items.bytes());
        if (preload) {
            items.pack(memory, 0);
        }
        deliverLater(items, memory, 0);
        return memory;
    }

    Placed inputs(@Nullable Object buf, Items[] shares) {
        Placed placed = buf == written ? null : inPlace(shares);
        return placed != null ? placed : packed(shares, true);
    }

    Placed outputs(@Nullable Object buf, Items[] shares, boolean preload) {
        written = buf;
        Placed placed = inPlace(shares);
        if (placed == null) {
            placed = packed(shares, preload);
            for (int i = 0; i < shares.length; i++) {
                deliverLater(shares[i], placed.memory, placed.offsets[i]);
            }
        }
        return placed;
    }

    /** Memory that lasts until the call ends. */
    MemorySegment borrow(long bytes) {
        MemorySegment memory = Scratch.take(bytes);
        borrowed.add(memory);
        return memory;
    }

    void deliverLater(Items items, MemorySegment packed, long offset) {
        deliveries.add(new Delivery(items, packed, offset));
    }

    void deliver() {
        if (!borrowed.isEmpty()) {
            for (Delivery delivery : deliveries) {
                delivery.items.unpack(delivery.packed, delivery.offset, delivery.items.bytes());
            }
            borrowed.forEach(Scratch::give);
            abandon();
        }
        written = null;
    }

    /** A failed call may have left a transfer in the borrowed memory, so that is not used again. */
    void abandon() {
        deliveries.clear();
        borrowed.clear();
        written = null;
    }

    private static @Nullable Placed inPlace(Items[] shares) {
        MemorySegment memory = null;
        long[] offsets = new long[shares.length];
        for (int i = 0; i < shares.length; i++) {
            Items share = shares[i];
            if (share.bytes() > 0) {
                if (share.inPlace() == null || (memory != null && !memory.equals(share.memory()))) {
                    return null;
                }
                memory = share.memory();
                offsets[i] = share.offset();
            }
        }
        return new Placed(requireNonNullElse(memory, MemorySegment.NULL), offsets, lengths(shares));
    }

    private Placed packed(Items[] shares, boolean fill) {
        long[] lengths = lengths(shares), offsets = new long[shares.length];
        MemorySegment memory = borrow(LongStream.of(lengths).sum());
        for (int i = 0; i < shares.length; i++) {
            offsets[i] = i == 0 ? 0 : offsets[i - 1] + lengths[i - 1];
            if (fill) {
                shares[i].pack(memory, offsets[i]);
            }
        }
        return new Placed(memory, offsets, lengths);
    }

    private static long[] lengths(Items[] shares) {
        long[] lengths = new long[shares.length];
        Arrays.setAll(lengths, i -> shares[i].bytes());
        return lengths;
    }
}
