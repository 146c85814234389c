package dev.weft.engine;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Flags;
import dev.weft.spi.Buffers;
import dev.weft.spi.Region;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A peer's region that is mapped into this process, so that the engine can reach it within a call. Whatever it declines
 * goes to the peer, who says what is wrong with it.
 */
public abstract class Window {
    private final Slab slab;
    private final long address;
    private final long size;
    private final int rights;

    /** Takes the region's memory, and its address and rights as {@link Region} has them. */
    protected Window(Slab memory, long address, int rights) {
        this.address = address;
        this.rights = rights;
        slab = memory;
        size = memory.segment().byteSize();
    }

    /** Ends the access that {@link Route#enter} began. The region's owner cannot close it until then. */
    protected abstract void exit();

    final boolean access(Object buffer, long offset, long length, long start, boolean reads) {
        try {
            long at = start - address;
            if (!allows(at, length, reads ? Flags.REMOTE_READ : Flags.REMOTE_WRITE)) {
                return false;
            }
            boolean near = at + length <= Integer.MAX_VALUE;
            if (reads && near) {
                slab.read((int) at, buffer, offset, (int) length);
            } else if (reads) {
                Buffers.copy(slab.segment(), at, buffer, offset, length);
            } else if (near) {
                slab.write((int) at, buffer, offset, (int) length);
            } else {
                Buffers.copy(buffer, offset, slab.segment(), at, length);
            }
            return true;
        } finally {
            exit();
        }
    }

    final boolean atomic(
            AtomicOperation operation,
            AtomicType type,
            int length,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment compared,
            long comparedOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            long start) {
        try {
            long at = start - address;
            MemorySegment memory = slab.segment();
            if (type.size() < Integer.BYTES
                    || !allows(at, length, Atomics.rightsFor(operation, results != null))
                    || !Atomics.fits(memory, at, length, type)) {
                return false;
            }
            Atomics.apply(
                    operation,
                    type,
                    memory,
                    at,
                    length,
                    operands,
                    operandOffset,
                    requireNonNullElse(compared, operands),
                    comparedOffset,
                    results,
                    resultOffset);
            return true;
        } finally {
            exit();
        }
    }

    private boolean allows(long at, long length, int needed) {
        return (rights & needed) == needed && at >= 0 && at <= size - length;
    }
}
