package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A frame that a path could not take within the call. */
final class Parcel extends Outbound {
    private static final byte[] NOTHING = {};

    private final ArrayDeque<Parcel> spare;
    private @Nullable Conduit conduit;
    private Object buffer = NOTHING;
    private int start;
    private @Nullable Outflow lane;
    private @Nullable Outbound operation;
    private long end;

    Parcel(ArrayDeque<Parcel> spare) {
        this.spare = spare;
    }

    Parcel of(Conduit conduit, Object buffer, int offset, int length, int flags, long tag, long header) {
        this.conduit = conduit;
        this.buffer = buffer;
        start = offset;
        start(flags | Flags.DATA, tag, header, length);
        return this;
    }

    /** Has it report to the lane in which its frame ends at {@code end}. */
    Parcel from(Outflow lane, long end, @Nullable Outbound operation) {
        this.lane = lane;
        this.end = end;
        this.operation = operation;
        return this;
    }

    @Override
    public Object buffer() {
        return buffer;
    }

    @Override
    public long offset() {
        return start + position();
    }

    @Override
    public long contiguous() {
        return remaining();
    }

    @Override
    public void complete() {
        end(true);
    }

    @Override
    public void fail(FabricException cause) {
        requireNonNull(conduit).falter(cause);
        end(false);
    }

    private void end(boolean left) {
        requireNonNull(conduit).parcels--;
        if (lane != null) {
            lane.ended(conduit, end, operation, left);
        }
        conduit = null;
        buffer = NOTHING;
        lane = null;
        operation = null;
        spare.push(this);
    }
}
