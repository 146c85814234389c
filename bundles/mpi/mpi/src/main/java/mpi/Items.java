package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** So many items of a datatype in a program's buffer, checked to lie inside it, and their packing for a message. */
final class Items {
    /** The transport takes scattered data as it lies if the pieces are few and long. Packing is faster otherwise. */
    private static final int MOST_BLOCKS = 64, LEAST_BYTES_IN_BLOCKS = 256 << 10;

    private final MemorySegment memory;
    private final boolean @Nullable [] booleans;
    private final long base;
    private final long count;
    private final Layout layout;

    private Items(MemorySegment memory, boolean @Nullable [] booleans, long base, long count, Layout layout) {
        this.memory = memory;
        this.booleans = booleans;
        this.base = base;
        this.count = count;
        this.layout = layout;
    }

    /**
     * The way of most messages, which allocates nothing.
     *
     * @param written whether the call writes into the buffer
     * @return the buffer, if the message is just its first {@code count * type.bytes} bytes; else null, and {@link #of} either
     *     handles the case or says what is wrong
     */
    static @Nullable MemorySegment plain(@Nullable Object buffer, long count, Datatype type, boolean written)
            throws MPIException {
        if (!Datatype.committed(type).plain || buffer instanceof boolean[] || (count | type.bytes) >>> 31 != 0) {
            return null;
        }
        MemorySegment memory = Views.of(buffer);
        return count * type.bytes <= memory.byteSize() && !(written && memory.isReadOnly()) ? memory : null;
    }

    static Items of(@Nullable Object buffer, long count, @Nullable Datatype type, boolean written) throws MPIException {
        return of(buffer, 0, count, type, written);
    }

    /** Items that begin {@code offset} bytes into the buffer. */
    static Items of(@Nullable Object buffer, long offset, long count, @Nullable Datatype type, boolean written)
            throws MPIException {
        Layout layout = Datatype.committed(type).layout;
        if (count < 0) {
            throw new MPIException(MPI.ERR_COUNT, "count " + count + " is negative");
        }
        if (count == 0 || layout.size() == 0) {
            return new Items(MemorySegment.NULL, null, 0, 0, layout);
        }
        boolean[] booleans = buffer instanceof boolean[] array ? array : null;
        MemorySegment memory = booleans == null ? Views.of(buffer) : MemorySegment.NULL;
        if (written && memory.isReadOnly()) {
            throw new MPIException(MPI.ERR_BUFFER, "the buffer to be written is read-only");
        }
        long capacity = booleans == null ? memory.byteSize() : booleans.length;
        long first, end;
        try {
            first = Math.addExact(offset, layout.first(count));
            end = Math.addExact(offset, layout.end(count));
            long _ = Math.multiplyExact(count, layout.size());
        } catch (ArithmeticException e) {
            throw new MPIException(MPI.ERR_COUNT, "count " + count + " of " + type + " spans more than 2^63 bytes", e);
        }
        MemorySegment whole = first < 0 ? Views.enclosing(memory) : memory;
        long before = memory.address() - whole.address();
        if (first < -before || end > capacity) {
            throw new MPIException(
                    buffer == null ? MPI.ERR_BUFFER : MPI.ERR_COUNT,
                    "count " + count + " of " + type + " needs bytes " + first + " to " + end + " of a buffer that "
                            + (buffer == null ? "is null" : "has " + capacity));
        }
        return new Items(whole, booleans, before + offset, count, layout);
    }

    /** The length of the message. */
    long bytes() {
        return count * layout.size();
    }

    /** The items where they lie, if that is how a message has them. */
    @Nullable
    MemorySegment inPlace() {
        if (count == 0) {
            return memory;
        }
        return booleans == null && layout.isOneRun(count) ? memory.asSlice(base + layout.first(), bytes()) : null;
    }

    /** What {@link #offset} and {@link #largeBlocks} count from. */
    MemorySegment memory() {
        return memory;
    }

    /** Where the first item's data begins. */
    long offset() {
        return base + layout.first();
    }

    /** Pairs of an offset and a length, or null if the items are better packed. */
    long @Nullable [] largeBlocks() {
        if (booleans != null || bytes() < LEAST_BYTES_IN_BLOCKS) {
            return null;
        }
        LongBuffer blocks = LongBuffer.allocate(2 * MOST_BLOCKS);
        boolean all = layout.forEachRun(
                base, count, (offset, length) -> blocks.put(offset).put(length).hasRemaining());
        return all ? Arrays.copyOf(blocks.array(), blocks.position()) : null;
    }

    void pack(MemorySegment message, long at) {
        layout.forEachRun(base, count, new Copier(message, at, bytes(), true));
    }

    /** Fills as many items, or parts of one, as {@code length} bytes hold. */
    void unpack(MemorySegment message, long at, long length) {
        layout.forEachRun(base, count, new Copier(message, at, length, false));
    }

    private final class Copier implements Layout.Runs {
        private final MemorySegment message;
        private final long end;
        private final boolean packing;
        private long at;

        Copier(MemorySegment message, long at, long length, boolean packing) {
            this.message = message;
            this.at = at;
            this.end = at + length;
            this.packing = packing;
        }

        @Override
        public boolean accept(long offset, long run) {
            long length = Math.min(run, end - at);
            if (booleans != null) {
                copyBooleans(booleans, (int) offset, (int) length);
            } else if (packing) {
                copy(memory, offset, message, at, length);
            } else {
                copy(message, at, memory, offset, length);
            }
            at += length;
            return at < end;
        }

        private void copyBooleans(boolean[] array, int offset, int length) {
            for (int i = 0; i < length; i++) {
                if (packing) {
                    message.set(JAVA_BOOLEAN, at + i, array[offset + i]);
                } else {
                    array[offset + i] = message.get(JAVA_BOOLEAN, at + i);
                }
            }
        }
    }

    /** Columns of a matrix are runs of one number. */
    private static void copy(MemorySegment from, long fromOffset, MemorySegment to, long toOffset, long length) {
        if (length == Long.BYTES) {
            to.set(JAVA_LONG_UNALIGNED, toOffset, from.get(JAVA_LONG_UNALIGNED, fromOffset));
        } else if (length == Integer.BYTES) {
            to.set(JAVA_INT_UNALIGNED, toOffset, from.get(JAVA_INT_UNALIGNED, fromOffset));
        } else {
            MemorySegment.copy(from, fromOffset, to, toOffset, length);
        }
    }
}
