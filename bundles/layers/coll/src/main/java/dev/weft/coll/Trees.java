package dev.weft.coll;

/**
 * Plans over a binomial tree. Ranks are numbered by their distance from the root. The parent of one is that number
 * without its lowest bit, and its subtree is the ranks from itself up to that bit.
 */
final class Trees {
    private Trees() {}

    static void broadcast(Plan plan, long place, long length, int root) {
        int self = plan.distanceFrom(root);
        int span = span(plan, self);
        if (self != 0) {
            plan.receive(place, length, plan.ahead(-span));
            plan.settle();
        }
        for (int child = span / 2; child > 0; child /= 2) {
            if (self + child < plan.size) {
                plan.send(place, length, plan.ahead(child));
            }
        }
    }

    /** Operands stay in the order of their distance from the root. Only the root uses {@code result}. */
    static void reduce(Plan plan, long input, long result, long length, int root) {
        int self = plan.distanceFrom(root);
        int span = span(plan, self);
        long partial = input;
        if (members(plan, self, span) > 1) {
            long arrival = plan.reserve(length);
            long sum = self == 0 ? result : plan.reserve(length);
            for (int child = 1; child < span && self + child < plan.size; child *= 2) {
                plan.receive(arrival, length, plan.ahead(child));
                plan.settle();
                plan.combine(partial, arrival, sum, length);
                partial = sum;
            }
        }
        if (self == 0) {
            plan.copy(partial, result, length);
        } else {
            plan.send(partial, length, plan.ahead(-span));
        }
    }

    static void gather(Plan plan, long mine, long all, long length, int root) {
        int self = plan.distanceFrom(root);
        int span = span(plan, self);
        long subtree = plan.reserve(members(plan, self, span) * length);
        plan.copy(mine, subtree, length);
        for (int child = 1; child < span && self + child < plan.size; child *= 2) {
            plan.receive(subtree + child * length, members(plan, self + child, child) * length, plan.ahead(child));
        }
        plan.settle();
        if (self == 0) {
            plan.copy(subtree, all + root * length, (plan.size - root) * length);
            plan.copy(subtree + (plan.size - root) * length, all, root * length);
        } else {
            plan.send(subtree, members(plan, self, span) * length, plan.ahead(-span));
        }
    }

    static void scatter(Plan plan, long all, long mine, long length, int root) {
        int self = plan.distanceFrom(root);
        int span = span(plan, self);
        long subtree = plan.reserve(members(plan, self, span) * length);
        if (self == 0) {
            plan.copy(all + root * length, subtree, (plan.size - root) * length);
            plan.copy(all, subtree + (plan.size - root) * length, root * length);
        } else {
            plan.receive(subtree, members(plan, self, span) * length, plan.ahead(-span));
            plan.settle();
        }
        for (int child = span / 2; child > 0; child /= 2) {
            if (self + child < plan.size) {
                plan.send(subtree + child * length, members(plan, self + child, child) * length, plan.ahead(child));
            }
        }
        plan.copy(self == 0 ? all + root * length : subtree, mine, length);
    }

    /** The size of a full subtree. */
    private static int span(Plan plan, int self) {
        return self == 0 ? Integer.highestOneBit(2 * plan.size - 1) : Integer.lowestOneBit(self);
    }

    private static int members(Plan plan, int top, int span) {
        return Math.min(span, plan.size - top);
    }
}
