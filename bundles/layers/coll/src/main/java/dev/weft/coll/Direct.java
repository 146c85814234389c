package dev.weft.coll;

/** Plans in which each block goes straight from its owner to its place. They leave a rank's own block to the caller. */
final class Direct {
    /** How many peers a rank deals with at once, which bounds the messages that wait for it. */
    private static final int WINDOW = 32;

    private Direct() {}

    /** The root's side of a gather. */
    static void collect(Plan plan, Blocks all) {
        for (int i = 1; i < plan.size; i++) {
            int peer = plan.ahead(i);
            plan.receive(all.places[peer], all.lengths[peer], peer);
        }
    }

    /** The root's side of a scatter. */
    static void deal(Plan plan, Blocks all) {
        for (int i = 1; i < plan.size; i++) {
            int peer = plan.ahead(i);
            plan.send(all.places[peer], all.lengths[peer], peer);
        }
    }

    static void alltoall(Plan plan, Blocks from, Blocks to) {
        for (int i = 1; i < plan.size; i++) {
            int source = plan.ahead(-i);
            int target = plan.ahead(i);
            plan.receive(to.places[source], to.lengths[source], source);
            plan.send(from.places[target], from.lengths[target], target);
            if (i % WINDOW == 0) {
                plan.settle();
            }
        }
    }

    /** The part in {@link #allgather} of a rank that has every block. */
    static void feedRing(Plan plan, Blocks all) {
        for (int i = 1; i < plan.size; i++) {
            int leaving = plan.ahead(1 - i);
            plan.send(all.places[leaving], all.lengths[leaving], plan.ahead(1));
        }
    }

    /**
     * Passes blocks around the ring, so that a rank needs only its two neighbours.
     *
     * @param passingOn false if the next rank has every block
     */
    static void allgather(Plan plan, Blocks all, boolean passingOn) {
        for (int i = 1; i < plan.size; i++) {
            int leaving = plan.ahead(1 - i);
            int coming = plan.ahead(-i);
            plan.receive(all.places[coming], all.lengths[coming], plan.ahead(-1));
            if (passingOn) {
                plan.send(all.places[leaving], all.lengths[leaving], plan.ahead(1));
            }
            plan.settle();
        }
    }

    /**
     * Reduces everyone's block for this rank, for an operation that commutes. The result is this rank's own block of the
     * input, or lies apart from the input; the first arrival can then land in it, which needs no scratch memory.
     */
    static void reduceScatter(Plan plan, Blocks input, long result) {
        long length = input.lengths[plan.rank];
        long partial = input.places[plan.rank];
        long arrival = partial == result || plan.size > 2 ? plan.reserve(length) : result;
        for (int i = 1; i < plan.size; i++) {
            int target = plan.ahead(i);
            long landing = partial == result ? arrival : result;
            plan.receive(landing, length, plan.ahead(-i));
            plan.send(input.places[target], input.lengths[target], target);
            plan.settle();
            plan.combine(partial, landing, result, length);
            partial = result;
        }
        plan.copy(partial, result, length);
    }
}
