package dev.weft.engine;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Buffers;

/** A message on its way out. */
public abstract non-sealed class Outbound extends Transfer {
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
     * @throws FabricException if the program has closed the buffer
     */
    public final void read(Object to, long toOffset, long count) {
        for (long done = 0; done < count; ) {
            long piece = Math.min(count - done, contiguous());
            try {
                Buffers.copy(buffer(), offset(), to, toOffset + done, piece);
            } catch (IllegalStateException | WrongThreadException e) {
                throw badBuffer(e);
            }
            advance(piece);
            done += piece;
        }
    }

    protected final void start(int flags, long tag, long data, long length) {
        this.flags = flags;
        this.tag = tag;
        this.data = data;
        start(length);
    }
}
