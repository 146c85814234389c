package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ConcurrentSkipListMap;

/** Allocates direct buffers and remembers them, since a datatype with negative displacements reaches before a slice. */
final class DirectBuffers {
    private static final ConcurrentSkipListMap<Long, Allocation> BY_ADDRESS = new ConcurrentSkipListMap<>();
    private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();

    private static final class Allocation extends WeakReference<ByteBuffer> {
        final long address;

        Allocation(ByteBuffer buffer) {
            super(buffer, COLLECTED);
            address = MemorySegment.ofBuffer(buffer).address();
        }
    }

    private DirectBuffers() {}

    static ByteBuffer allocate(int capacity, int elementSize) {
        while (COLLECTED.poll() instanceof Allocation gone) {
            BY_ADDRESS.remove(gone.address, gone);
        }
        ByteBuffer buffer = Session.allocateBuffer(Math.multiplyExact(capacity, elementSize));
        Allocation allocation = new Allocation(buffer);
        BY_ADDRESS.put(allocation.address, allocation);
        return buffer.order(ByteOrder.nativeOrder());
    }

    static MemorySegment enclosing(MemorySegment slice) {
        for (Allocation below :
                BY_ADDRESS.headMap(slice.address(), true).descendingMap().values()) {
            ByteBuffer buffer = below.get();
            if (buffer != null) {
                boolean inside = slice.address() + slice.byteSize() <= below.address + buffer.capacity();
                return inside ? MemorySegment.ofBuffer(buffer.duplicate().clear()) : slice;
            }
        }
        return slice;
    }
}
