package dev.weft.job.core;

import dev.weft.api.BufferList;
import dev.weft.api.FabricException;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * An operation of a lane. A plain receive sets none of the references, since storing one can cost a fence in the
 * collector's barrier; all others have a {@link #step}.
 */
final class Op implements Operation {
    static final MemorySegment NOTHING = MemorySegment.ofArray(new byte[0]);

    private static final int FREE = 0;
    private static final int ACTIVE = 1;
    private static final int ABANDONED = 2;
    private static final int DONE = 3;
    private static final VarHandle STATE = stateHandle();

    final Lane lane;
    final int id;
    int nextFree;
    long length;
    int source;
    int tag;

    @Nullable
    FabricException error;

    @Nullable
    Step step;

    @Nullable
    Op next;

    MemorySegment buffer = NOTHING;
    long offset;
    long size;
    int process;
    long bits;
    long ignore;
    long data;

    /** How many things must still happen before it ends. */
    int pending;

    /** What it says, or what was said of the message that it has matched. */
    @Nullable
    Header header;

    @Nullable
    BufferList pieces;

    Staging.@Nullable Scatter scatter;

    @Nullable
    MemorySegment cell;

    Exposures.@Nullable Exposed exposure;

    /** Between a claim and the receive of its message. */
    boolean claimed;

    private @Nullable Transfer transfer;
    private int state;

    Op(Lane lane, int id) {
        this.lane = lane;
        this.id = id;
    }

    @Override
    public boolean isDone() {
        return (int) STATE.getAcquire(this) == DONE;
    }

    @Override
    public @Nullable FabricException error() {
        return error;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public int source() {
        return source;
    }

    @Override
    public int tag() {
        return tag;
    }

    @Override
    public void release() {
        lane.enter();
        try {
            if (state == DONE) {
                free();
            } else if (state == ACTIVE) {
                state = ABANDONED;
            } else {
                throw new IllegalStateException("the operation was released before");
            }
        } finally {
            lane.exit();
        }
    }

    void activate() {
        state = ACTIVE;
    }

    boolean isUnderWay() {
        return state == ACTIVE || state == ABANDONED;
    }

    void use(MemorySegment buffer, long offset, long size) {
        this.buffer = buffer;
        this.offset = offset;
        this.size = size;
    }

    Transfer transfer() {
        if (transfer == null) {
            transfer = new Transfer();
        }
        return transfer;
    }

    /** Keeps the first failure. */
    void note(@Nullable FabricException failure) {
        if (error == null) {
            error = failure;
        }
    }

    void finish(@Nullable FabricException failure) {
        note(failure);
        finish();
    }

    void finish() {
        if (step != null) {
            tidy();
        }
        if (state == ABANDONED) {
            free();
        } else {
            STATE.setRelease(this, DONE);
        }
    }

    private void tidy() {
        lane.staging.settle(this);
        if (exposure != null) {
            exposure.close();
            exposure = null;
        }
        if (!claimed) {
            header = null;
        }
        step = null;
        buffer = NOTHING;
        pieces = null;
        pending = 0;
    }

    private void free() {
        state = FREE;
        claimed = false;
        if (error != null) {
            error = null;
        }
        lane.ops.put(this);
    }

    private static VarHandle stateHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(Op.class, "state", int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Op has no state", e);
        }
    }
}
