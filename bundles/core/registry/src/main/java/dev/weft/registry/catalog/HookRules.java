package dev.weft.registry.catalog;

import dev.weft.api.HookTarget;
import dev.weft.spi.ParameterType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Which hooks are asked for, and where. Of the rules for one hook, the last that covers an endpoint decides. */
public record HookRules(List<Rule> rules) {
    /** {@code hook} is in lower case and without {@code ofi_hook_}. */
    public record Rule(String hook, HookTarget target, boolean on) {
        boolean covers(long endpoint, String stack) {
            return switch (target) {
                case HookTarget.All _ -> true;
                case HookTarget.OfProvider(String name) -> (";" + stack + ";").contains(";" + name + ";");
                case HookTarget.OneEndpoint(long number) -> number == endpoint;
            };
        }

        @Override
        public String toString() {
            return (on ? "" : "^")
                    + hook
                    + switch (target) {
                        case HookTarget.All _ -> "";
                        case HookTarget.OfProvider(String name) -> "@" + name;
                        case HookTarget.OneEndpoint(long number) -> "@" + number;
                    };
        }
    }

    public static HookRules parse(String text) {
        HookRules parsed = new HookRules(List.of());
        for (String word : ParameterType.split(text, ";,")) {
            String[] parts = word.replaceFirst("^\\^", "").split("@", 2);
            parsed = parsed.with(parts[0], HookTarget.parse(parts.length > 1 ? parts[1] : ""), !word.startsWith("^"));
        }
        return parsed;
    }

    public static String shortName(String hook) {
        return hook.strip().toLowerCase(Locale.ROOT).replaceFirst("^" + Catalog.HOOK_PREFIX, "");
    }

    /** With one more rule, and without those that it makes idle. A hook keeps its place if it is asked for again. */
    public HookRules with(String name, HookTarget target, boolean on) {
        Rule added = new Rule(shortName(name), target, on);
        List<Rule> own = rulesOf(added.hook());
        if (!own.isEmpty() && own.getLast().equals(added)) {
            return this;
        }
        List<Rule> kept = new ArrayList<>(rules);
        kept.removeIf(rule -> own.contains(rule)
                && (target.equals(HookTarget.ALL) || rule.target().equals(target)));
        if (on || kept.stream().anyMatch(rule -> rule.on() && own.contains(rule))) {
            kept.add(added);
        } else {
            kept.removeAll(own);
        }
        return new HookRules(List.copyOf(kept));
    }

    public List<String> names() {
        return rules.stream().map(Rule::hook).distinct().toList();
    }

    /** The innermost first. */
    public List<String> namesFor(long endpoint, String stack) {
        Set<String> names = new LinkedHashSet<>();
        for (Rule rule : rules) {
            if (rule.covers(endpoint, stack) && rule.on()) {
                names.add(rule.hook());
            } else if (rule.covers(endpoint, stack)) {
                names.remove(rule.hook());
            }
        }
        return List.copyOf(names);
    }

    private List<Rule> rulesOf(String hook) {
        return rules.stream().filter(rule -> rule.hook().equals(hook)).toList();
    }
}
