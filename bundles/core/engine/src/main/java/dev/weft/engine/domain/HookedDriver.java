package dev.weft.engine.domain;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Flags;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.PostingDriver;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What a handle posts to while it has hooks. It gives each post an id, which travels in the upper half of the flags. */
final class HookedDriver implements PostingDriver {
    private final PostingDriver next;
    private TapChain taps;
    private boolean showsReturns;
    private boolean showsCompletions;
    private int lastId;

    HookedDriver(PostingDriver next, TapChain taps) {
        this.next = next;
        this.taps = taps;
    }

    static int idOf(long flags) {
        return (int) (flags >>> Integer.SIZE);
    }

    /** Returns this. */
    HookedDriver through(TapChain taps) {
        this.taps = taps;
        showsReturns = taps.anyOverrides("returned");
        showsCompletions = taps.anyOverrides("completed");
        return this;
    }

    @Override
    public boolean send(
            Object buffer, long offset, long length, long peer, long tag, long data, long flags, long context) {
        int id = nextId();
        int shown = shown(flags) | Flags.SEND;
        taps.sending(id, shown, buffer, offset, length, peer, tag, data, context);
        boolean accepted = false;
        try {
            accepted = next.send(buffer, offset, length, peer, tag, data, marked(flags, id), context);
            return accepted;
        } finally {
            returned(id, shown, accepted);
        }
    }

    @Override
    public boolean receive(
            Object buffer, long offset, long length, long source, long tag, long ignore, long flags, long context) {
        int id = nextId();
        int shown = shown(flags) | Flags.RECEIVE;
        taps.receiving(id, shown, buffer, offset, length, source, tag, ignore, context);
        boolean accepted = false;
        try {
            accepted = next.receive(buffer, offset, length, source, tag, ignore, marked(flags, id), context);
            return accepted;
        } finally {
            returned(id, shown, accepted);
        }
    }

    @Override
    public boolean cancel(long context) {
        taps.cancelling(context);
        return next.cancel(context);
    }

    @Override
    public boolean access(
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            long key,
            long data,
            long flags,
            long context) {
        int id = nextId();
        taps.accessing(id, shown(flags), buffer, offset, length, peer, address, data, context);
        boolean accepted = false;
        try {
            accepted = next.access(buffer, offset, length, peer, address, key, data, marked(flags, id), context);
            return accepted;
        } finally {
            returned(id, shown(flags), accepted);
        }
    }

    @Override
    public boolean atomic(
            AtomicOperation operation,
            AtomicType type,
            int length,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment compared,
            long comparedOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            long peer,
            long address,
            long key,
            long flags,
            long context) {
        int id = nextId();
        MemorySegment buffer = results != null ? results : operands;
        long offset = results != null ? resultOffset : operandOffset;
        taps.updating(id, shown(flags), buffer, offset, length, peer, address, operation, type, context);
        boolean accepted = false;
        try {
            accepted = next.atomic(
                    operation,
                    type,
                    length,
                    operands,
                    operandOffset,
                    compared,
                    comparedOffset,
                    results,
                    resultOffset,
                    peer,
                    address,
                    key,
                    marked(flags, id),
                    context);
            return accepted;
        } finally {
            returned(id, shown(flags), accepted);
        }
    }

    private void returned(int id, int flags, boolean accepted) {
        if (showsReturns) {
            taps.returned(id, flags, accepted);
        }
    }

    private int nextId() {
        lastId = (lastId & Integer.MAX_VALUE) + 1;
        return lastId;
    }

    private static int shown(long flags) {
        return (int) flags & ~CompletionSink.QUIET;
    }

    /** An inject's success is asked for too, and goes no further than the taps. */
    private long marked(long flags, int id) {
        if (!showsCompletions) {
            return flags;
        }
        boolean silent = (flags & (Flags.INJECT | Flags.COMPLETION)) == Flags.INJECT;
        return flags | (long) id << Integer.SIZE | (silent ? Flags.COMPLETION | CompletionSink.QUIET : 0);
    }
}
