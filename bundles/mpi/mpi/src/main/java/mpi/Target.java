package mpi;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.job.Access;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Memory of another process.
 *
 * @param blocks pairs of an offset from the address and a length, or null if the bytes are one run
 */
@SuppressWarnings("ArrayRecordComponent") // it is never compared
record Target(int process, long address, long key, long @Nullable [] blocks) {
    /** The first {@code length} bytes of the items that begin so far from this address. */
    Target narrow(long start, int count, Layout layout, long length) {
        if (layout.isOneRun(count)) {
            return new Target(process, address + start + layout.first(), key, null);
        }
        long first = layout.first(count);
        LongStream.Builder runs = LongStream.builder();
        long[] left = {length};
        layout.forEachRun(-first, count, (offset, run) -> {
            runs.add(offset).add(Math.min(run, left[0]));
            left[0] -= run;
            return left[0] > 0;
        });
        return new Target(process, address + start + first, key, runs.build().toArray());
    }

    Operation put(Access access, MemorySegment from, long length) {
        return blocks == null
                ? access.put(from, 0, length, process, address, key)
                : access.put(from, 0, blocks, process, address, key);
    }

    Operation get(Access access, MemorySegment into, long length) {
        return blocks == null
                ? access.get(into, 0, length, process, address, key)
                : access.get(into, 0, blocks, process, address, key);
    }

    Operation update(
            Access access,
            AtomicOperation operation,
            AtomicType type,
            MemorySegment operands,
            @Nullable MemorySegment results,
            long length) {
        return blocks == null
                ? access.atomic(operation, type, length / type.size(), operands, 0, results, 0, process, address, key)
                : access.atomic(operation, type, blocks, operands, 0, results, 0, process, address, key);
    }
}
