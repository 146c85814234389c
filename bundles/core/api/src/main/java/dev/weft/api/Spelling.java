package dev.weft.api;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToIntFunction;

/** Finds what a mistyped name was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** A phrase such as {@code " (did you mean 'shm'?)"}, or an empty one if no name is near. */
    public static String suggestion(String typed, Collection<String> names) {
        String lower = typed.toLowerCase(Locale.ROOT);
        ToIntFunction<String> slips = name -> slips(lower, name.toLowerCase(Locale.ROOT));
        return names.stream()
                .filter(name -> slips.applyAsInt(name) <= Math.ceilDiv(lower.length(), 3))
                .min(Comparator.comparingInt(slips))
                .map(name -> " (did you mean '" + name + "'?)")
                .orElse("");
    }

    /** Leaving out a prefix such as {@code ofi_} costs nothing. */
    private static int slips(String typed, String name) {
        if (typed.length() > 2 * name.length()) {
            return Integer.MAX_VALUE;
        }
        int whole = edits(typed, name);
        int prefixEnd = name.indexOf('_');
        return prefixEnd < 0 ? whole : Math.min(whole, slips(typed, name.substring(prefixEnd + 1)));
    }

    /** How many letters must be added, dropped, changed or swapped with a neighbour. */
    private static int edits(String from, String to) {
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int changed = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[from.length()][to.length()];
    }
}
