package dev.weft.engine;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Buffers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message on its way out. */
public abstract non-sealed class Outbound extends Transfer {
    /** A transport's own memory, as {@link #read} fills it. */
    public interface Target {
        /** Copies from a buffer, as {@link Buffers#copy} would. */
        void write(int at, Object from, long fromOffset, int length);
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
        return buffer() instanceof MemorySegment segment && !segment.scope().isAlive()
                ? badBuffer(new IllegalStateException("its arena was closed"))
                : null;
    }

    protected final void start(int flags, long tag, long data, long length) {
        this.flags = flags;
        this.tag = tag;
        this.data = data;
        start(length);
    }
}
