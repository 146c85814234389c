package dev.weft.debug;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Ranges that may overlap or be equal, in a treap whose nodes know how far their subtrees reach. Not thread-safe. */
final class Intervals<T> {
    /** From its start up to, but not including, its end. */
    static final class Interval<T> {
        final long start;
        final long end;
        final T owner;

        private final long serial;
        private final int priority = ThreadLocalRandom.current().nextInt();
        private @Nullable Interval<T> left;
        private @Nullable Interval<T> right;
        private long reach;

        private Interval(long start, long end, T owner, long serial) {
            this.start = start;
            this.end = end;
            this.owner = owner;
            this.serial = serial;
            reach = end;
        }

        private boolean precedes(Interval<T> other) {
            return start != other.start ? start < other.start : serial < other.serial;
        }

        private Interval<T> over(@Nullable Interval<T> left, @Nullable Interval<T> right) {
            this.left = left;
            this.right = right;
            reach = Math.max(end, Math.max(left == null ? end : left.reach, right == null ? end : right.reach));
            return this;
        }
    }

    private @Nullable Interval<T> root;
    private long added;

    boolean isEmpty() {
        return root == null;
    }

    Interval<T> add(long start, long end, T owner) {
        Interval<T> interval = new Interval<>(start, end, owner, added++);
        root = with(root, interval);
        return interval;
    }

    void remove(Interval<T> interval) {
        root = without(requireNonNull(root), interval);
    }

    /** The owner of the first interval that overlaps this range and passes the test, or null. */
    @Nullable
    T find(long start, long end, Predicate<Interval<T>> test) {
        return find(root, start, end, test);
    }

    private @Nullable T find(@Nullable Interval<T> tree, long start, long end, Predicate<Interval<T>> test) {
        if (tree == null || tree.reach <= start) {
            return null;
        }
        T earlier = find(tree.left, start, end, test);
        if (earlier != null || tree.start >= end) {
            return earlier;
        }
        return tree.end > start && test.test(tree) ? tree.owner : find(tree.right, start, end, test);
    }

    private Interval<T> with(@Nullable Interval<T> tree, Interval<T> added) {
        if (tree == null) {
            return added;
        } else if (added.precedes(tree)) {
            Interval<T> left = with(tree.left, added);
            return left.priority > tree.priority
                    ? left.over(left.left, tree.over(left.right, tree.right))
                    : tree.over(left, tree.right);
        }
        Interval<T> right = with(tree.right, added);
        return right.priority > tree.priority
                ? right.over(tree.over(tree.left, right.left), right.right)
                : tree.over(tree.left, right);
    }

    private @Nullable Interval<T> without(Interval<T> tree, Interval<T> removed) {
        if (tree.serial == removed.serial) {
            return joined(tree.left, tree.right);
        }
        return removed.precedes(tree)
                ? tree.over(without(requireNonNull(tree.left), removed), tree.right)
                : tree.over(tree.left, without(requireNonNull(tree.right), removed));
    }

    private @Nullable Interval<T> joined(@Nullable Interval<T> left, @Nullable Interval<T> right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        return left.priority > right.priority
                ? left.over(left.left, joined(left.right, right))
                : right.over(joined(left, right.left), right.right);
    }
}
