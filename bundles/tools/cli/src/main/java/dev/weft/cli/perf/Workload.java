package dev.weft.cli.perf;

/** What one iteration does. */
enum Workload {
    /** A message each way. */
    LATENCY(1),
    /** The follower posts 64 receives and says so; the leader sends 64 messages. */
    STREAM(64),
    /** The same with 1,000 distinct tags, sent in the reverse order of posting. */
    MATCH(1000),
    /** One write to the follower's memory, awaited until it is visible there. */
    WRITE(1),
    /** One 64-bit fetch-and-add on the follower's memory, awaited. */
    ATOMIC(1),
    /** One sum of doubles over both sides, through MPI. */
    ALLREDUCE(1);

    /** The messages that go one way in an iteration. */
    final int window;

    Workload(int window) {
        this.window = window;
    }

    boolean isOneSided() {
        return this == WRITE || this == ATOMIC;
    }
}
