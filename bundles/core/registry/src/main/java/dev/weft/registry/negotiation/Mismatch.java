package dev.weft.registry.negotiation;

import static java.util.stream.Collectors.joining;

import dev.weft.api.Symbolic;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attribute in which an offer falls short of the hints.
 *
 * @param offered what there is instead, where the complaint does not say it all
 */
public record Mismatch(String complaint, @Nullable String offered) {
    static Mismatch between(String attribute, Object asked, @Nullable Object offered) {
        return new Mismatch(attribute + ": asked " + text(asked), text(offered));
    }

    static Mismatch lacking(String attribute, Set<?> missing) {
        return new Mismatch(attribute + ": lacks " + text(missing), null);
    }

    static Mismatch requiring(String attribute, Set<?> duties) {
        return new Mismatch(attribute + ": requires " + text(duties), null);
    }

    /** What several offers fall short in, with each complaint once. */
    public static String describe(Collection<Mismatch> mismatches) {
        Map<String, Set<String>> offered = new LinkedHashMap<>();
        for (Mismatch each : mismatches) {
            Stream.ofNullable(each.offered)
                    .forEach(offered.computeIfAbsent(each.complaint, _ -> new LinkedHashSet<>())::add);
        }
        return offered.entrySet().stream()
                .map(entry -> entry.getKey()
                        + (entry.getValue().isEmpty() ? "" : ", offers " + String.join(" or ", entry.getValue())))
                .collect(joining(", and "));
    }

    private static String text(@Nullable Object value) {
        return switch (value) {
            case null -> "none";
            case Symbolic constant -> constant.symbol();
            case Collection<?> values ->
                values.isEmpty() ? "none" : values.stream().map(Mismatch::text).collect(joining("|"));
            default -> value.toString();
        };
    }
}
