package dev.weft.coll;

import static java.util.Objects.requireNonNull;

import dev.weft.api.CollectiveChannel;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a plan without blocking, and is then used again.
 *
 * <p>After a failure it goes on with empty messages. So every transfer of every rank is matched and ends, and a rank
 * that depends on this one sees a wrong length and fails too, rather than take a wrong result.
 */
final class Run<T> {
    /** More than this is given back when an operation ends. */
    private static final long KEPT_SCRATCH = 64 << 10;

    private static final MemorySegment NOTHING = MemorySegment.NULL;

    final Plan plan;
    long ticket;

    private final CollectiveChannel<T> channel;
    private @Nullable MemorySegment in;
    private @Nullable MemorySegment out;
    private MemorySegment scratch = NOTHING;
    private @Nullable Reduction reduction;
    private @Nullable Throwable failure;
    private int next;

    /** The transfers since the last settling, of which the first {@link #settled} have ended. */
    private final ArrayList<T> transfers = new ArrayList<>();

    /** Where each transfer's step is. */
    private int[] origins = new int[4];

    private int settled;
    private boolean settling;

    Run(CollectiveChannel<T> channel) {
        this.channel = channel;
        plan = new Plan(channel.rank(), channel.size());
    }

    void start(long ticket, @Nullable MemorySegment in, @Nullable MemorySegment out, @Nullable Reduction reduction) {
        this.ticket = ticket;
        this.in = in;
        this.out = out;
        this.reduction = reduction;
        next = 0;
        if (plan.scratchSize > scratch.byteSize()) {
            growScratch();
        }
    }

    /** Fails the operation, unless it has failed already. */
    void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    boolean hasEnded() {
        return next == plan.end && transfers.isEmpty();
    }

    /** Takes all the steps that need no waiting. */
    void advance() {
        while (!settling || settle()) {
            if (next < plan.end) {
                step();
            } else if (transfers.isEmpty()) {
                return;
            } else {
                settling = true;
            }
        }
    }

    /** Lets go of the program's objects, and throws if the operation has failed. */
    void finish() {
        in = null;
        out = null;
        reduction = null;
        if (scratch.byteSize() > KEPT_SCRATCH) {
            Scratches.give(scratch);
            scratch = NOTHING;
        }
        Throwable cause = failure;
        failure = null;
        if (cause instanceof Error error) {
            throw error;
        } else if (cause != null) {
            throw (RuntimeException) cause;
        }
    }

    private void step() {
        long[] steps = plan.steps;
        int at = next;
        next = at + Plan.STEP;
        int kind = (int) steps[at];
        long length = failure == null ? steps[at + 1] : 0;
        long first = steps[at + 2];
        long second = steps[at + 3];
        try {
            if (kind == Plan.SETTLE) {
                settling = true;
            } else if (kind == Plan.SEND || kind == Plan.RECEIVE) {
                post(kind == Plan.SEND, first, length, (int) second, at);
            } else if (length > 0 && kind == Plan.COPY) {
                MemorySegment.copy(area(first), offset(first), area(second), offset(second), length);
            } else if (length > 0) {
                combine(first, second, steps[at + 4], length);
            }
        } catch (RuntimeException | Error e) {
            fail(e);
            if (length > 0 && kind < Plan.SETTLE) {
                next = at; // the peer still waits for this transfer, so it is tried again without the buffer
            }
        }
    }

    private void post(boolean sending, long place, long length, int peer, int origin) {
        MemorySegment buffer = length == 0 ? NOTHING : area(place);
        long offset = length == 0 ? 0 : offset(place);
        int tag = (int) ticket & (CollectiveChannel.TAGS - 1);
        T transfer = sending
                ? channel.send(buffer, offset, length, peer, tag)
                : channel.receive(buffer, offset, length, peer, tag);
        if (transfer != null) {
            if (transfers.size() == origins.length) {
                origins = Arrays.copyOf(origins, 2 * origins.length);
            }
            origins[transfers.size()] = origin;
            transfers.add(transfer);
        }
    }

    private boolean settle() {
        for (; settled < transfers.size(); settled++) {
            try {
                long length = channel.test(transfers.get(settled));
                if (length == CollectiveChannel.PENDING) {
                    return false;
                }
                int at = origins[settled];
                if (plan.steps[at] == Plan.RECEIVE && length != plan.steps[at + 1]) {
                    fail(wrongLength(plan.steps[at + 3], length, plan.steps[at + 1]));
                }
            } catch (RuntimeException e) {
                fail(e);
            }
        }
        transfers.clear();
        settled = 0;
        settling = false;
        return true;
    }

    static FabricException wrongLength(long peer, long length, long expected) {
        return new FabricException(
                length > expected ? ErrorCode.TRUNCATED : ErrorCode.PROTOCOL,
                "rank " + peer + " gave " + length + " bytes to a collective where " + expected + " were expected"
                        + (length == 0 ? "; the operation may have failed there" : ""));
    }

    private void combine(long left, long right, long result, long length) {
        if (reduction instanceof Reduction.Predefined predefined) {
            Arithmetic.combine(
                    predefined,
                    area(left),
                    offset(left),
                    area(right),
                    offset(right),
                    area(result),
                    offset(result),
                    length);
            return;
        }
        Reduction.Custom custom = (Reduction.Custom) requireNonNull(reduction);
        long work = result == left ? right : result;
        if (work != right) {
            MemorySegment.copy(area(right), offset(right), area(work), offset(work), length);
        }
        custom.combiner().combine(area(left), offset(left), area(work), offset(work), length / custom.elementSize());
        if (work != result) {
            MemorySegment.copy(area(work), offset(work), area(result), offset(result), length);
        }
    }

    private void growScratch() {
        try {
            scratch = plan.scratchSize > KEPT_SCRATCH
                    ? Scratches.take(plan.scratchSize)
                    : Scratches.allocate(plan.scratchSize);
        } catch (OutOfMemoryError e) {
            fail(new FabricException(
                    ErrorCode.NO_MEMORY, "a collective needs " + plan.scratchSize + " bytes to work in", e));
        }
    }

    private MemorySegment area(long place) {
        return place >= Plan.SCRATCH ? scratch : requireNonNull(place >= Plan.OUT ? out : in);
    }

    private static long offset(long place) {
        return place & Plan.OFFSET_MASK;
    }
}
