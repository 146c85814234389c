package dev.weft.job.core;

import dev.weft.api.Capability;
import dev.weft.api.Completion;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.job.select.MatchBits;

/**
 * Fails the sends that wait for word from a process of another job, when that has gone. No launcher watches it, and the
 * transport has nothing of theirs to fail. So this posts a receive that names the process, and that no message matches.
 */
final class Lookout implements Step {
    private static final long UNUSED_TAG = MatchBits.CONTROL | 1;

    private final Lane lane;
    private final int ranks;

    Lookout(Lane lane, int ranks) {
        this.lane = lane;
        this.ranks = ranks;
    }

    void watch(int process) {
        if (process >= ranks
                && !lane.peers.state(process).watched
                && lane.choice.offer().capabilities().contains(Capability.DIRECTED_RECEIVE)) {
            lane.peers.state(process).watched = true;
            Op op = lane.ops.take(this, process);
            op.release();
            lane.backlog.submit(Backlog.Line.BUFFERS, 0, op);
        }
    }

    @Override
    public boolean post(Op op) {
        return lane.endpoint.receive(
                Op.NOTHING, 0, 0, lane.peers.source(op.process), UNUSED_TAG, 0, Flags.TAGGED, op.id);
    }

    @Override
    public void completed(Op op, Completion completion) {
        int process = op.process;
        FabricException cause = completion.error();
        op.finish();
        lane.peers.state(process).watched = false;
        if (cause != null) {
            lane.handshakes.abandon(process, cause);
        }
    }

    @Override
    public boolean isOutgoing() {
        return false;
    }
}
