package dev.weft.api;

import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** Immutable sets of constants that list them in the order of their declaration. */
final class EnumSets {
    private EnumSets() {}

    @SafeVarargs
    static <E extends Enum<E>> Set<E> of(E first, E... others) {
        Set<E> all = EnumSet.of(first);
        for (E other : others) {
            all.add(other);
        }
        return Collections.unmodifiableSet(all);
    }

    static <E extends Enum<E>> Set<E> copyOf(Collection<E> constants) {
        return constants.isEmpty() ? Set.of() : Collections.unmodifiableSet(EnumSet.copyOf(constants));
    }
}
