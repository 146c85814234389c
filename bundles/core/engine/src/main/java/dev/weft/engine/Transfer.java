package dev.weft.engine;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.Buffers;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the bytes of one message, which lie in one or more pieces. A layer puts its header in front by making
 * it the first piece.
 *
 * <p>Whoever holds a transfer ends it exactly once, with {@link #complete} or {@link #fail}, and then lets go of it.
 */
public abstract sealed class Transfer permits Inbound, Outbound {
    private long length;
    private long position;

    /** The buffer that holds the byte at the cursor, as in {@link Buffers}. */
    public abstract @Nullable Object buffer();

    /** Where in {@link #buffer} that byte is. */
    public abstract long offset();

    /** How many of the message's bytes lie side by side from there. */
    public abstract long contiguous();

    public abstract void complete();

    public abstract void fail(FabricException cause);

    public final long length() {
        return length;
    }

    public final long position() {
        return position;
    }

    public final long remaining() {
        return length - position;
    }

    /** Moves the cursor over bytes that were copied, at most {@link #contiguous} at a time. */
    public void advance(long count) {
        position += count;
    }

    /** Moves the cursor anywhere, as when a message resumes on another transport. */
    public final void seek(long position) {
        this.position = position;
    }

    protected final void start(long length) {
        this.length = length;
        position = 0;
    }

    /** The failure for a program's buffer that could not be read or written. */
    public static FabricException badBuffer(Throwable thrown) {
        return new FabricException(
                ErrorCode.BAD_BUFFER,
                "the buffer became unusable before its operation ended: " + thrown.getMessage(),
                thrown);
    }
}
