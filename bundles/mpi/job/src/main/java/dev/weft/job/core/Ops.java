package dev.weft.job.core;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lane's pool of operations. An operation's id is its context in the transport, and is never 0. */
final class Ops {
    private final Lane lane;
    private Op[] all = new Op[1];
    private int firstFree;

    Ops(Lane lane) {
        this.lane = lane;
    }

    /** What {@link #take} will give, so that a post that fails or throws has nothing to undo. */
    Op peek() {
        if (firstFree == 0) {
            grow();
        }
        return all[firstFree];
    }

    Op take(Op peeked) {
        firstFree = peeked.nextFree;
        peeked.activate();
        return peeked;
    }

    Op take(Step step, int process) {
        Op op = take(peek());
        op.step = step;
        op.process = process;
        op.length = 0;
        return op;
    }

    void put(Op op) {
        op.nextFree = firstFree;
        firstFree = op.id;
    }

    Op at(int id) {
        return all[id];
    }

    /** The operation under way that a peer's ticket names. */
    @Nullable
    Op named(long ticket, int process) {
        Op op = ticket > 0 && ticket < all.length ? all[(int) ticket] : null;
        return op != null && op.step != null && op.process == process ? op : null;
    }

    /** The long sends whose bytes a process has yet to fetch. */
    List<Op> offeredTo(int process) {
        return Arrays.stream(all, 1, all.length)
                .filter(op -> op.exposure != null && op.process == process)
                .toList();
    }

    long outgoing() {
        return Arrays.stream(all, 1, all.length)
                .filter(op -> op.step != null && op.step.isOutgoing())
                .count();
    }

    private void grow() {
        int known = all.length;
        all = Arrays.copyOf(all, Math.max(128, 2 * known));
        for (int id = known; id < all.length; id++) {
            all[id] = new Op(lane, id);
            all[id].nextFree = id + 1 < all.length ? id + 1 : 0;
        }
        firstFree = known;
    }
}
