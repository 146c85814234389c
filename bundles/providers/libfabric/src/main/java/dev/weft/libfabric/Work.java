package dev.weft.libfabric;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Transfer;
import dev.weft.libfabric.Abi.FidMr;
import dev.weft.spi.Buffers;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One operation that the library has, with the memory that it was given. Objects are reused. */
final class Work {
    /** A block of at most this size stays with its work, since the next operation is likely to be as short. */
    static final int KEPT = 256;

    /** From here on, a copy costs more than finding out whether it is needed, and a registration. */
    private static final int IN_PLACE = 64 << 10;

    enum State {
        IDLE,
        RECEIVING,
        TRANSMITTING,
        /** It stands for a message that a peek has set aside. */
        CLAIMED,
        /** The program has been told of its end, and the library has yet to let go. */
        ORPHANED
    }

    final int id;

    /** The {@code fi_context2} that the library may use, and gives back. */
    final long nativeContext;

    private final Port port;

    State state = State.IDLE;

    // What the library is given. The address is that of the prefix.
    long address;
    long descriptor;

    // Of a receive.
    @Nullable
    Object buffer;

    long offset;
    long length;
    long room;
    long flags;
    long context;
    long source;
    long turn;

    /** Why the library was asked to cancel it. */
    @Nullable
    FabricException cancellation;

    // Of a transmit.
    @Nullable
    Outbound outbound;

    @Nullable
    Lane lane;

    private Staging.@Nullable Block block;

    /** The program's own memory, if the library was given that. */
    private @Nullable MemorySegment inPlace;

    private long registration;

    Work(Port port, int id, long nativeContext) {
        this.port = port;
        this.id = id;
        this.nativeContext = nativeContext;
    }

    /** Gives the library the program's own memory if that is safe and pays, and returns whether it did. */
    boolean useInPlace(@Nullable Object buffer, long offset, long length) {
        if (length < IN_PLACE
                || port.info.prefix() != 0
                || port.outlivesItsClose()
                || !(buffer instanceof MemorySegment memory)
                || !Hold.lastsWhileReachable(memory)) {
            return false;
        }
        address = memory.address() + offset;
        descriptor = 0;
        if (port.info.needs(Fi.MR_LOCAL)) {
            // Never cached: once the operation is over, the memory may be freed and its address used again.
            try {
                registration = port.domain.registerLocal(address, length, port.receiver);
            } catch (FabricException _) {
                return false; // as with pages that are read-only
            }
            descriptor = Raw.get(registration + FidMr.MEM_DESC);
        }
        inPlace = memory;
        return true;
    }

    boolean isInPlace() {
        return inPlace != null;
    }

    void stage(long size) {
        Staging.Block current = block;
        if (current == null || current.size() < size) {
            giveBlock();
            current = port.staging.take(size);
            block = current;
        }
        address = current.address();
        descriptor = current.descriptor();
    }

    /** Copies from a program's buffer. Returns null, or the failure if that has become unusable. */
    @Nullable
    FabricException fill(int at, Object from, long fromOffset, long count) {
        try {
            Buffers.copy(from, fromOffset, requireNonNull(block).slab().segment(), at, count);
            return null;
        } catch (IllegalStateException | WrongThreadException | InternalError e) {
            return Transfer.badBuffer(e);
        }
    }

    /** The same the other way, unless the bytes are there already. */
    @Nullable
    FabricException empty(int at, Object to, long toOffset, long count) {
        try {
            if (inPlace == null) {
                requireNonNull(block).slab().read(at, to, toOffset, (int) count);
            }
            return null;
        } catch (IllegalStateException | WrongThreadException | InternalError e) {
            return Transfer.badBuffer(e);
        }
    }

    Stream<Staging.Chunk> chunk() {
        return block == null ? Stream.empty() : Stream.of(block.chunk());
    }

    void unregister() {
        port.library.close(registration);
        registration = 0;
    }

    void clear() {
        state = State.IDLE;
        buffer = null;
        cancellation = null;
        if (lane != null) {
            outbound = null;
            lane = null;
        }
        if (inPlace != null) {
            unregister();
            inPlace = null;
        }
        if (block != null && block.size() > KEPT) {
            giveBlock();
        }
    }

    private void giveBlock() {
        if (block != null) {
            port.staging.give(block);
            block = null;
        }
    }
}
