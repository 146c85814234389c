package dev.weft.engine;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.BufferList;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Buffers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operation on its way out: a message, unless {@link #kind} says otherwise. The cursor runs over the bytes that go
 * with it: none for a read, and for an atomic its operands and then any compared values.
 */
public abstract non-sealed class Outbound extends Transfer {
    /** A transport's own memory, as {@link #read} fills it. */
    public interface Target {
        /** Copies from a buffer, as {@link Buffers#copy} would. */
        void write(int at, Object from, long fromOffset, int length);
    }

    /** What it asks of the peer. */
    public enum Kind {
        MESSAGE,
        WRITE,
        READ,
        ATOMIC
    }

    private int flags;
    private long tag;
    private long data;

    @Override
    public abstract Object buffer();

    /** {@link Flags#TAGGED} and {@link Flags#DATA}. */
    public final int flags() {
        return flags;
    }

    public final long tag() {
        return tag;
    }

    public final long data() {
        return data;
    }

    public Kind kind() {
        return Kind.MESSAGE;
    }

    /** Whether it may complete only when the peer has taken it in. One with a {@link #result} always waits for that. */
    public boolean needsAcknowledgement() {
        return false;
    }

    /** Where in the peer's region it starts. */
    public long address() {
        return 0;
    }

    public long key() {
        return 0;
    }

    /** How many bytes of the peer's region it covers. */
    public long extent() {
        return length();
    }

    public AtomicOperation atomicOperation() {
        throw new IllegalStateException("this is no atomic");
    }

    public AtomicType atomicType() {
        throw new IllegalStateException("this is no atomic");
    }

    /** Where the answer to a read or a fetching atomic goes. Ending either that or this ends both. */
    public @Nullable Inbound result() {
        return null;
    }

    /**
     * Copies the next bytes of the message.
     *
     * @throws FabricException if the buffer has become unusable
     */
    public final void read(Target to, int at, int count) {
        for (int done = 0; done < count; ) {
            int piece = (int) Math.min(count - done, contiguous());
            try {
                to.write(at + done, buffer(), offset(), piece);
            } catch (IllegalStateException | WrongThreadException | InternalError e) {
                throw badBuffer(e);
            }
            advance(piece);
            done += piece;
        }
    }

    /** The failure to report if the program has closed the buffer at the cursor, or else null. */
    public final @Nullable FabricException closedBuffer() {
        return isClosed(buffer()) ? badBuffer(new IllegalStateException("its arena was closed")) : null;
    }

    private static boolean isClosed(Object buffer) {
        if (buffer instanceof BufferList list) {
            List<MemorySegment> pieces = list.pieces();
            for (int i = 0; i < pieces.size(); i++) {
                if (isClosed(pieces.get(i))) {
                    return true;
                }
            }
        }
        return buffer instanceof MemorySegment segment && !segment.scope().isAlive();
    }

    protected final void start(int flags, long tag, long data, long length) {
        this.flags = flags;
        this.tag = tag;
        this.data = data;
        start(length);
    }
}
