package dev.weft.coll;

/**
 * The sizes from which the algorithm for long data takes over. One for short data takes the fewest rounds, and one for
 * long data moves the fewest bytes. They are no parameters, since all ranks must agree on them.
 */
final class Thresholds {
    /** Of the whole vector, for reduce, allreduce and reduce-scatter. */
    static final long REDUCTION = 32 << 10;

    static final long BROADCAST = 512 << 10;

    /** Of all blocks together. */
    static final long ALLGATHER = 64 << 10;

    /** Of one block, for gather and scatter. */
    static final long GATHER = 1 << 10;

    /** Of one block. */
    static final long ALLTOALL = 256;

    /** With fewer ranks, passing blocks on saves too few messages to pay for gather, scatter and alltoall. */
    static final int RELAYING_RANKS = 8;

    private Thresholds() {}
}
