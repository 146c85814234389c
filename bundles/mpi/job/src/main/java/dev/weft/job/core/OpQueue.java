package dev.weft.job.core;

import org.jspecify.annotations.Nullable;

/** A queue that runs through the operations themselves, so each is in one at most. */
final class OpQueue {
    private @Nullable Op first;
    private @Nullable Op last;

    /** A test that takes its arguments, so that it need capture nothing. */
    interface Test {
        boolean accepts(Op op, int process, long bits, long ignore);
    }

    boolean isEmpty() {
        return first == null;
    }

    void add(Op op) {
        op.next = null;
        if (last == null) {
            first = op;
        } else {
            last.next = op;
        }
        last = op;
    }

    void addFirst(Op op) {
        op.next = first;
        first = op;
        if (last == null) {
            last = op;
        }
    }

    @Nullable
    Op poll() {
        return take((_, _, _, _) -> true, 0, 0, 0);
    }

    boolean remove(Op op) {
        return take((each, id, _, _) -> each.id == id, op.id, 0, 0) != null;
    }

    @Nullable
    Op find(Test test, int process, long bits, long ignore) {
        Op op = first;
        while (op != null && !test.accepts(op, process, bits, ignore)) {
            op = op.next;
        }
        return op;
    }

    /** Removes the oldest that passes the test. */
    @Nullable
    Op take(Test test, int process, long bits, long ignore) {
        Op before = null;
        for (Op op = first; op != null; before = op, op = op.next) {
            if (test.accepts(op, process, bits, ignore)) {
                if (before == null) {
                    first = op.next;
                } else {
                    before.next = op.next;
                }
                if (op.next == null) {
                    last = before;
                }
                return op;
            }
        }
        return null;
    }
}
