package dev.weft.registry.negotiation;

import java.util.LinkedHashSet;
import java.util.Set;

/** Set algebra that keeps the order of its first operand. */
final class Sets {
    private Sets() {}

    static <E> Set<E> both(Set<E> these, Set<E> those) {
        Set<E> result = new LinkedHashSet<>(these);
        result.retainAll(those);
        return result;
    }

    static <E> Set<E> either(Set<E> these, Set<E> those) {
        Set<E> result = new LinkedHashSet<>(these);
        result.addAll(those);
        return result;
    }

    static <E> Set<E> without(Set<E> these, Set<E> those) {
        Set<E> result = new LinkedHashSet<>(these);
        result.removeAll(those);
        return result;
    }

    static <E> Set<E> orElse(Set<E> these, Set<E> ifEmpty) {
        return these.isEmpty() ? ifEmpty : these;
    }
}
