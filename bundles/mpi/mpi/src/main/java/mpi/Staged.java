package mpi;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A send or receive that goes through a packed copy. */
final class Staged extends Activity implements Operation {
    final Operation carrier;
    private final MemorySegment packed;

    /** Where a receive's data belongs. */
    private final @Nullable Items target;

    private @Nullable FabricException error;
    private long length;
    private int source;
    private int tag;

    Staged(Session session, Operation carrier, MemorySegment packed, @Nullable Items target) {
        super(session);
        this.carrier = carrier;
        this.packed = packed;
        this.target = target;
    }

    @Override
    boolean advance() {
        if (!carrier.isDone()) {
            return false;
        }
        error = carrier.error();
        length = carrier.length();
        source = carrier.source();
        tag = carrier.tag();
        carrier.release();
        if (target != null && (error == null || error.code() == ErrorCode.TRUNCATED)) {
            target.unpack(packed, 0, Math.min(length, target.bytes()));
        }
        Scratch.give(packed);
        return true;
    }

    @Override
    public boolean isDone() {
        return poll();
    }

    @Override
    public @Nullable FabricException error() {
        MPIException unpacking = failure();
        return unpacking == null
                ? error
                : new FabricException(ErrorCode.INVALID, "cannot unpack a message: " + unpacking.getMessage());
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
        if (!poll()) {
            session.keepMoving(this);
        }
    }
}
