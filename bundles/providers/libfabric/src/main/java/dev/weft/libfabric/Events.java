package dev.weft.libfabric;

import dev.weft.libfabric.Abi.FiEqAttr;
import dev.weft.libfabric.Abi.FiEqCmEntry;
import dev.weft.libfabric.Abi.FiEqErrEntry;
import dev.weft.libfabric.Abi.FiOpsEq;
import dev.weft.libfabric.Abi.FiOpsFabric;
import dev.weft.libfabric.Abi.FidEq;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Reads an event queue of the library, one event at a time. */
final class Events {
    static final int NONE = -1;
    static final int FAILURE = -2;

    private static final int ROOM = 1024;

    private final MemorySegment memory = Arena.ofAuto().allocate(ROOM + Long.BYTES, Long.BYTES);
    private final long entry = memory.address();
    private final long queue;
    private long length;

    Events(long queue) {
        this.queue = queue;
    }

    static long open(NativeDomain domain) {
        try (Scratch scratch = new Scratch()) {
            long attributes = scratch.structure();
            Raw.setInt(attributes + FiEqAttr.WAIT_OBJ, Fi.WAIT_UNSPEC);
            return domain.openInFabric("fi_eq_open", FiOpsFabric.EQ_OPEN, attributes);
        }
    }

    /** Returns the kind of the next event, which the other methods then describe. */
    int read() {
        length = Raw.call(Raw.method(queue, FidEq.OPS, FiOpsEq.READ), queue, entry + ROOM, entry, ROOM, 0, 0);
        if (length == -Fi.EAVAIL) {
            memory.fill((byte) 0);
            return Raw.call(Raw.method(queue, FidEq.OPS, FiOpsEq.READERR), queue, entry, 0) > 0 ? FAILURE : NONE;
        }
        return length > 0 ? Raw.getInt(entry + ROOM) : NONE;
    }

    /** Of a request: its {@code fi_info}, which the caller frees. */
    long info() {
        return Raw.get(entry + FiEqCmEntry.INFO);
    }

    byte[] data() {
        return Raw.bytes(entry + FiEqCmEntry.DATA, Math.max(0, length - FiEqCmEntry.DATA));
    }

    int error() {
        return Math.abs(Raw.getInt(entry + FiEqErrEntry.ERR));
    }

    byte[] errorData() {
        return Raw.bytes(
                Raw.get(entry + FiEqErrEntry.ERR_DATA),
                Math.clamp(Raw.get(entry + FiEqErrEntry.ERR_DATA_SIZE), 0, ROOM));
    }
}
