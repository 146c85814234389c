package dev.weft.spi;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * A list such as {@code tcp,shm} or {@code ^shm}. An empty one lets everything pass.
 *
 * @param names in lower case
 * @param negated whether these are the ones to leave out
 */
public record NameFilter(List<String> names, boolean negated) {
    public static final NameFilter ALL = new NameFilter(List.of(), false);

    public static NameFilter parse(String text) {
        boolean negated = text.startsWith("^");
        if (!negated && text.contains("^")) {
            throw new IllegalArgumentException();
        }
        String stacks = text.replace("^", "").replaceAll("\\s*;\\s*", ";").toLowerCase(Locale.ROOT);
        List<String> names = ParameterType.split(stacks, ", \t").stream()
                .map(name -> String.join(";", ParameterType.split(name, ";")))
                .toList();
        return new NameFilter(names, negated);
    }

    public boolean passes(String name) {
        return passesIf(name::equalsIgnoreCase);
    }

    /** The verdict on something that counts as listed when a name of the list meets this test. */
    public boolean passesIf(Predicate<String> listedAs) {
        return names.isEmpty() || names.stream().anyMatch(listedAs) != negated;
    }

    @Override
    public String toString() {
        return (negated ? "^" : "") + String.join(",", names);
    }
}
