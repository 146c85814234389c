package mpi;

import dev.weft.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Shows packed items to a {@link UserFunction} in their datatype's layout. */
final class UserCombiner implements Reduction.Combiner {
    private static final long MOST_BYTES_PER_CALL = 1 << 26;

    private final UserFunction function;
    private final Datatype type;

    /** Stays usable if the program frees its own while the reduction is under way. */
    private final Datatype shape;

    UserCombiner(UserFunction function, Datatype type) throws MPIException {
        if (type.layout.first() < 0 || type.layout.extent() < 0) {
            throw new MPIException(
                    MPI.ERR_TYPE, "a user function cannot reach the negative displacements of datatype " + type);
        }
        this.function = function;
        this.type = type;
        shape = type.clone();
    }

    @Override
    public void combine(MemorySegment left, long leftOffset, MemorySegment right, long rightOffset, long count) {
        long step = Math.max(1, MOST_BYTES_PER_CALL / Math.max(1, Math.max(type.bytes, type.layout.extent())));
        try {
            for (long done = 0; done < count; done += step) {
                int items = (int) Math.min(step, count - done);
                long at = done * type.bytes, length = items * type.bytes;
                call(left.asSlice(leftOffset + at, length), right.asSlice(rightOffset + at, length), items);
            }
        } catch (MPIException e) {
            throw new Failures.Unchecked(e);
        }
    }

    private void call(MemorySegment left, MemorySegment right, int count) throws MPIException {
        if (type.plain && left.isNative() && right.isNative()) {
            function.call(buffer(left), buffer(right), count, type);
            return;
        }
        MemorySegment result = spread(right, count);
        function.call(buffer(spread(left, count)), buffer(result), count, type);
        Items.of(result, count, shape, false).pack(right, 0);
    }

    private MemorySegment spread(MemorySegment packed, int count) throws MPIException {
        long span = Math.max(type.layout.end(count), count * type.layout.extent());
        MemorySegment memory = MemorySegment.ofArray(new byte[Math.toIntExact(span)]);
        Items.of(memory, count, shape, true).unpack(packed, 0, packed.byteSize());
        return memory;
    }

    private static ByteBuffer buffer(MemorySegment memory) {
        return memory.asByteBuffer().order(ByteOrder.nativeOrder());
    }
}
