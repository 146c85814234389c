package dev.weft.engine;

import dev.weft.api.FabricException;
import dev.weft.spi.Buffers;

/** Where the bytes of an arriving message go. Where {@link #buffer} is null, they are to be dropped. */
public abstract non-sealed class Inbound extends Transfer {
    /** Says that the buffer cannot be written. The rest is dropped, and completing reports the cause. */
    public abstract void spoil(FabricException cause);

    /** Whether the buffer may be taken away between two polls. No peer may then be left to write there by itself. */
    public boolean isRevocable() {
        return false;
    }

    /** Copies a message that lies whole in a transport's memory, and completes it. */
    public final void completeFrom(Slab bytes, int offset) {
        write(bytes.segment(), offset, length());
        complete();
    }

    /** Copies the next bytes of the message to where they go. */
    public final void write(Object from, long fromOffset, long count) {
        for (long done = 0; done < count; ) {
            long piece = Math.min(count - done, contiguous());
            Object to = buffer();
            try {
                if (to != null) {
                    Buffers.copy(from, fromOffset + done, to, offset(), piece);
                }
            } catch (IllegalStateException | WrongThreadException | InternalError e) {
                spoil(badBuffer(e));
            }
            advance(piece);
            done += piece;
        }
    }
}
