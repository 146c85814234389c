package dev.weft.engine.domain;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FittedArray;
import dev.weft.api.Flags;
import dev.weft.spi.CompletionSink;

/**
 * Shows a handle's posts to its taps, and gives each an id. The method for a post's kind returns the flags for the driver,
 * with the id in their upper half, and {@link #returned} must follow. The handle calls the driver itself, from one place
 * with hooks or without, so that the JIT makes one copy of that code.
 */
final class HookedPosts {
    private static final byte[] NOTHING = {};

    private TapChain taps;
    private boolean showsReturns;
    private boolean showsCompletions;
    private int lastId;

    HookedPosts(TapChain taps) {
        this.taps = taps;
    }

    static int idOf(long flags) {
        return (int) (flags >>> Integer.SIZE);
    }

    /** Returns this. */
    HookedPosts through(TapChain taps) {
        this.taps = taps;
        showsReturns = taps.anyOverrides("returned");
        showsCompletions = taps.anyOverrides("completed");
        return this;
    }

    long sending(Object buffer, long offset, long length, long peer, long tag, long data, int flags, long context) {
        taps.sending(nextId(), shown(flags) | Flags.SEND, buffer, offset, length, peer, tag, data, context);
        return marked(flags);
    }

    long receiving(
            Object buffer, long offset, long length, long source, long tag, long ignore, int flags, long context) {
        Object known = buffer instanceof FittedArray ? NOTHING : buffer;
        taps.receiving(
                nextId(),
                shown(flags) | Flags.RECEIVE,
                known,
                offset,
                Math.max(0, length),
                source,
                tag,
                ignore,
                context);
        return marked(flags);
    }

    long accessing(
            Object buffer, long offset, long length, long peer, long address, long data, int flags, long context) {
        taps.accessing(nextId(), shown(flags), buffer, offset, length, peer, address, data, context);
        return marked(flags);
    }

    long updating(
            AtomicOperation operation,
            AtomicType type,
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            int flags,
            long context) {
        taps.updating(nextId(), shown(flags), buffer, offset, length, peer, address, operation, type, context);
        return marked(flags);
    }

    /** The flags include the post's kind. */
    void returned(int flags, boolean accepted) {
        if (showsReturns) {
            taps.returned(lastId, shown(flags), accepted);
        }
    }

    void cancelling(long context) {
        taps.cancelling(context);
    }

    private int nextId() {
        lastId = (lastId & Integer.MAX_VALUE) + 1;
        return lastId;
    }

    private static int shown(int flags) {
        return flags & ~CompletionSink.QUIET;
    }

    /** An inject's success is asked for too, and goes no further than the taps. */
    private long marked(int flags) {
        if (!showsCompletions) {
            return flags;
        }
        boolean silent = (flags & (Flags.INJECT | Flags.COMPLETION)) == Flags.INJECT;
        return flags | (long) lastId << Integer.SIZE | (silent ? Flags.COMPLETION | CompletionSink.QUIET : 0);
    }
}
