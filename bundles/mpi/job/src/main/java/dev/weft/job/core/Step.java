package dev.weft.job.core;

import dev.weft.api.Completion;

/** What an operation is doing. */
interface Step {
    /** Hands the operation to the transport, or returns false to be called again when there may be room. */
    boolean post(Op op);

    default void completed(Op op, Completion completion) {
        op.finish(completion.error());
    }

    /** Whether closing the job should give it time to end. */
    default boolean isOutgoing() {
        return true;
    }
}
