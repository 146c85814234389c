package dev.weft.registry.catalog;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ProviderKind;
import dev.weft.api.Spelling;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The installed providers in their preferred order, and which version of each counts. */
public final class Catalog {
    static final String HOOK_PREFIX = Registration.UTILITY_PREFIX + "hook_";

    private final List<Registration> all;
    private final Map<String, Registration> chosen = new LinkedHashMap<>();
    private final ProviderPath path;
    private final Pins pins;

    public Catalog(Collection<Registration> installed, ProviderPath path, Pins pins) {
        this.path = path;
        this.pins = pins;
        Comparator<Registration> order = Comparator.comparing(Registration::name, PreferredOrder.BY_NAME);
        if (!path.firstFoundWins()) {
            order = order.thenComparing(Registration::version, Comparator.reverseOrder());
        }
        all = installed.stream()
                .sorted(order.thenComparing(Registration::origin, path.firstFound())
                        .thenComparingLong(Registration::id))
                .toList();
        for (Registration each : all) {
            if (each.refusal() == null && pins.allows(each)) {
                chosen.putIfAbsent(each.name(), each);
            }
        }
    }

    public Catalog only(Collection<Registration> some) {
        return new Catalog(some, path, pins);
    }

    /** Hidden and refused ones too. */
    public List<Registration> all() {
        return all;
    }

    public List<String> names() {
        return all.stream().map(Registration::name).distinct().toList();
    }

    /** The version of a provider that counts, whatever {@code FI_PROVIDER} says. */
    public Optional<Registration> named(String name) {
        return Optional.ofNullable(chosen.get(name));
    }

    /** By its full name, or by that without {@code ofi_hook_}. What is found may be no hook. */
    public Optional<Registration> hookNamed(String name) {
        return named(HOOK_PREFIX + name).or(() -> named(name));
    }

    /** The versions that count. */
    public Collection<Registration> chosen() {
        return chosen.values();
    }

    /** Why discovery does not use this one, or null if it does. */
    public @Nullable String hiddenBecause(Registration provider, ProviderFilter filter) {
        if (provider.refusal() != null) {
            return "refused: " + provider.refusal();
        }
        if (!pins.allows(provider)) {
            return "version " + pins.versions().get(provider.name()) + " is pinned";
        }
        Registration winner = requireNonNull(chosen.get(provider.name()));
        if (winner.id() != provider.id()) {
            boolean byVersion = !path.firstFoundWins() && !winner.version().equals(provider.version());
            return "hidden by version " + winner.version() + (byVersion ? "" : ", which was found first");
        }
        return filter.admits(provider) ? null : filter.verdict();
    }

    /** The same for a hook, by short names. */
    public String absenceOfHook(String name) {
        List<String> hooks = chosen().stream()
                .filter(each -> each.kind() == ProviderKind.HOOK)
                .map(each -> HookRules.shortName(each.name()))
                .toList();
        return "no hook has this name" + Spelling.suggestion(name, hooks) + ", installed are " + hooks;
    }

    /** Says that no provider has a name, and which ones there are. */
    public String absenceOf(String name) {
        return "no provider has this name" + Spelling.suggestion(name, names()) + ", installed are " + names();
    }
}
