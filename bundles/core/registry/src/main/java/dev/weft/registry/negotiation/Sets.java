package dev.weft.registry.negotiation;

import java.util.EnumSet;
import java.util.Set;

/** Algebra on sets of constants. A result may be an operand itself, so nobody changes one. */
final class Sets {
    private Sets() {}

    static <E extends Enum<E>> Set<E> both(Set<E> these, Set<E> those) {
        if (these.isEmpty()) {
            return these;
        }
        Set<E> result = EnumSet.copyOf(these);
        result.retainAll(those);
        return result;
    }

    static <E extends Enum<E>> Set<E> either(Set<E> these, Set<E> those) {
        if (these.isEmpty() || those.isEmpty()) {
            return orElse(these, those);
        }
        Set<E> result = EnumSet.copyOf(these);
        result.addAll(those);
        return result;
    }

    static <E extends Enum<E>> Set<E> without(Set<E> these, Set<E> those) {
        if (these.isEmpty() || those.isEmpty()) {
            return these;
        }
        Set<E> result = EnumSet.copyOf(these);
        result.removeAll(those);
        return result;
    }

    static <E> Set<E> orElse(Set<E> these, Set<E> ifEmpty) {
        return these.isEmpty() ? ifEmpty : these;
    }
}
