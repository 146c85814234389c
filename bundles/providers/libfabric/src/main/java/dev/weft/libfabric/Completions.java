package dev.weft.libfabric;

import dev.weft.libfabric.Abi.FiCqErrEntry;
import dev.weft.libfabric.Abi.FiCqTaggedEntry;
import dev.weft.libfabric.Abi.FiOpsCq;
import dev.weft.libfabric.Abi.FidCq;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reads an endpoint's completion queue, which is also what makes the library move. */
final class Completions {
    private static final Logger LOG = Log.of(LibfabricBridge.NAME, Log.Subsystem.CQ);
    private static final int BATCH = 64;
    private static final int SOURCES = BATCH * FiCqTaggedEntry.SIZEOF;

    private final MemorySegment memory = Arena.ofAuto().allocate(SOURCES + BATCH * Long.BYTES, Long.BYTES);
    private final long entries = memory.address();
    private final Port port;
    private final Works works;
    private final Transmits transmits;
    private final Receives receives;
    private final @Nullable Connection connection;
    private final boolean hasSources;
    private final long read;

    /** The receives that the library has given up for a cancel. */
    private long cancelled;

    Completions(Port port, Transmits transmits, Receives receives, @Nullable Connection connection) {
        this.port = port;
        this.transmits = transmits;
        this.receives = receives;
        this.connection = connection;
        works = port.works;
        hasSources = port.info.has(Fi.SOURCE) && connection == null;
        read = Raw.method(port.queue, FidCq.OPS, hasSources ? FiOpsCq.READFROM : FiOpsCq.READ);
    }

    long cancelled() {
        return cancelled;
    }

    /** Returns how many there were. */
    int poll() {
        long count = Raw.call(read, port.queue, entries, BATCH, entries + SOURCES, 0, 0);
        for (int i = 0; i < count; i++) {
            completed(
                    entries + (long) i * FiCqTaggedEntry.SIZEOF,
                    hasSources ? Raw.get(entries + SOURCES + (long) i * Long.BYTES) : Directory.ANY);
        }
        return count == -Fi.EAVAIL ? readFailure() : (int) Math.max(0, count);
    }

    private void completed(long entry, long source) {
        long context = Raw.get(entry + FiCqTaggedEntry.OP_CONTEXT);
        long flags = Raw.get(entry + FiCqTaggedEntry.FLAGS);
        long length = Raw.get(entry + FiCqTaggedEntry.LEN);
        long data = Raw.get(entry + FiCqTaggedEntry.DATA);
        if (context == 0 || (flags & (Fi.REMOTE_WRITE | Fi.REMOTE_READ)) != 0) {
            if ((flags & Fi.REMOTE_CQ_DATA) != 0 && (flags & Fi.SEND) == 0) {
                receives.written(length, data, source);
            }
            return;
        }
        Work work = works.of(context);
        switch (work.state) {
            case RECEIVING ->
                receives.completed(work, flags, length, Raw.get(entry + FiCqTaggedEntry.TAG), data, source);
            case TRANSMITTING -> transmits.completed(work);
            case ORPHANED -> works.give(work);
            case IDLE, CLAIMED -> {}
        }
    }

    private int readFailure() {
        memory.asSlice(0, 256).fill((byte) 0);
        if (Raw.call(Raw.method(port.queue, FidCq.OPS, FiOpsCq.READERR), port.queue, entries, 0) <= 0) {
            return 0;
        }
        int error = Math.abs(Raw.getInt(entries + FiCqErrEntry.ERR));
        Work work = works.find(Raw.get(entries + FiCqErrEntry.OP_CONTEXT));
        if (work == null || work.state == Work.State.IDLE || work.state == Work.State.CLAIMED) {
            LOG.log(
                    Level.DEBUG,
                    port.library.failure(error, "a peer's operation failed").getMessage());
        } else if (work.state == Work.State.ORPHANED) {
            works.give(work);
        } else if (connection != null && work.cancellation == null && connection.explains(error)) {
            return 1; // the work ends with the connection, whose event says why
        } else if (work.state == Work.State.TRANSMITTING) {
            transmits.failed(work, error);
        } else if (error == Fi.ETRUNC) {
            // Not every provider says how much was cut.
            long sent = work.room + Math.max(1, Raw.get(entries + FiCqErrEntry.OLEN));
            receives.completed(
                    work,
                    Raw.get(entries + FiCqErrEntry.FLAGS),
                    sent,
                    Raw.get(entries + FiCqErrEntry.TAG),
                    Raw.get(entries + FiCqErrEntry.DATA),
                    Directory.ANY);
        } else {
            cancelled += error == Fi.ECANCELED && work.cancellation != null ? 1 : 0;
            receives.failed(work, error);
        }
        return 1;
    }
}
