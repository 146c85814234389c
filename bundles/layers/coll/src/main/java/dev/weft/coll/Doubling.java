package dev.weft.coll;

/** Plans in which every rank sends in each round, and the distance doubles from one round to the next. */
final class Doubling {
    private Doubling() {}

    /** The message has a byte, so that an empty one can tell of a failure. */
    static void barrier(Plan plan) {
        long signals = plan.reserve(2);
        for (int distance = 1; distance < plan.size; distance *= 2) {
            plan.send(signals, 1, plan.ahead(distance));
            plan.receive(signals + 1, 1, plan.ahead(-distance));
            plan.settle();
        }
    }

    /**
     * Partners put the lower rank's operand on the left, so both get the same bits and the order of ranks is kept. To
     * leave a power of two, the first few even ranks let their odd neighbours stand in for them.
     */
    static void allreduce(Plan plan, long input, long result, long length) {
        int rank = plan.rank;
        int players = Integer.highestOneBit(plan.size);
        int pairs = plan.size - players;
        boolean paired = rank < 2 * pairs;
        if (paired && rank % 2 == 0) {
            plan.send(input, length, rank + 1);
            plan.settle();
            plan.receive(result, length, rank + 1);
            return;
        }
        long arrival = plan.reserve(length);
        long partial = input;
        if (paired) {
            plan.receive(arrival, length, rank - 1);
            plan.settle();
            plan.combine(arrival, partial, result, length);
            partial = result;
        }
        int self = paired ? rank / 2 : rank - pairs;
        for (int bit = 1; bit < players; bit *= 2) {
            int other = self ^ bit;
            int partner = other < pairs ? 2 * other + 1 : other + pairs;
            plan.send(partial, length, partner);
            plan.receive(arrival, length, partner);
            plan.settle();
            plan.combine(other < self ? arrival : partial, other < self ? partial : arrival, result, length);
            partial = result;
        }
        plan.copy(partial, result, length);
        if (paired) {
            plan.send(result, length, rank - 1);
        }
    }

    static void scan(Plan plan, long input, long result, long length, boolean inclusive) {
        long arrival = plan.reserve(length);
        long partial = inclusive ? result : plan.reserve(length);
        plan.copy(input, partial, length);
        for (int distance = 1; distance < plan.size; distance *= 2) {
            if (plan.rank + distance < plan.size) {
                plan.send(partial, length, plan.rank + distance);
            }
            if (plan.rank >= distance) {
                plan.receive(arrival, length, plan.rank - distance);
                plan.settle();
                plan.combine(arrival, partial, partial, length);
                if (!inclusive && distance == 1) {
                    plan.copy(arrival, result, length);
                } else if (!inclusive) {
                    plan.combine(arrival, result, result, length);
                }
            }
        }
    }

    /** Bruck's algorithm. Blocks gather in scratch memory, starting with this rank's own, which is in its place. */
    static void allgather(Plan plan, Blocks all) {
        long gathered = plan.reserve(all.total());
        long held = all.lengths[plan.rank];
        plan.copy(all.places[plan.rank], gathered, held);
        for (int distance = 1; distance < plan.size; distance *= 2) {
            long leaving = 0;
            long coming = 0;
            for (int i = 0; i < Math.min(distance, plan.size - distance); i++) {
                leaving += all.lengths[plan.ahead(i)];
                coming += all.lengths[plan.ahead(distance + i)];
            }
            plan.send(gathered, leaving, plan.ahead(-distance));
            plan.receive(gathered + held, coming, plan.ahead(distance));
            plan.settle();
            held += coming;
        }
        for (int i = 1; i < plan.size; i++) {
            gathered += all.lengths[plan.ahead(i - 1)];
            plan.copy(gathered, all.places[plan.ahead(i)], all.lengths[plan.ahead(i)]);
        }
    }

    /** Bruck's algorithm. The block in slot {@code i} has {@code i} ranks to go, and takes a hop for each bit of that. */
    static void alltoall(Plan plan, long input, long result, long length) {
        int size = plan.size;
        long slots = plan.reserve(size * length);
        long leaving = plan.reserve(size / 2 * length);
        long coming = plan.reserve(size / 2 * length);
        plan.copy(input + plan.rank * length, slots, (size - plan.rank) * length);
        plan.copy(input, slots + (size - plan.rank) * length, plan.rank * length);
        for (int bit = 1; bit < size; bit *= 2) {
            long packed = 0;
            for (int slot = bit; slot < size; slot += 2 * bit) {
                long run = Math.min(bit, size - slot) * length;
                plan.copy(slots + slot * length, leaving + packed, run);
                packed += run;
            }
            plan.send(leaving, packed, plan.ahead(bit));
            plan.receive(coming, packed, plan.ahead(-bit));
            plan.settle();
            for (int slot = bit; slot < size; slot += 2 * bit) {
                plan.copy(
                        coming + (slot - bit) / 2 * length, slots + slot * length, Math.min(bit, size - slot) * length);
            }
        }
        for (int slot = 0; slot < size; slot++) {
            plan.copy(slots + slot * length, result + plan.ahead(-slot) * length, length);
        }
    }
}
