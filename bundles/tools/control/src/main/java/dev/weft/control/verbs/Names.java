package dev.weft.control.verbs;

import dev.weft.api.ProviderInfo;
import dev.weft.api.ProviderKind;
import dev.weft.api.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the provider or hook that a typed name means, among those installed and those of the distribution. */
public record Names(Services services) {
    static final String UTILITY = "ofi_";
    static final String HOOK = "ofi_hook_";

    public static String shortHook(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replaceFirst("^" + HOOK, "");
    }

    /** The name that is the typed one, or is so but for its prefix. */
    static Optional<String> match(String typed, Collection<String> names) {
        String word = typed.strip().toLowerCase(Locale.ROOT);
        return Stream.of(word, UTILITY + word, HOOK + word)
                .filter(names::contains)
                .findFirst();
    }

    static IllegalArgumentException unknown(String what, String typed, Collection<String> names) {
        List<String> shown =
                names.stream().map(Names::shortHook).distinct().sorted().toList();
        return new IllegalArgumentException(
                "no " + what + " is named '" + typed + "'" + Spelling.suggestion(typed, shown)
                        + (shown.isEmpty() ? "" : "; there are " + String.join(", ", shown)));
    }

    String hook(String typed) {
        return find("hook", typed, true);
    }

    String provider(String typed) {
        return find("provider", typed, false);
    }

    List<String> installed() {
        return services.registry().installed().stream().map(ProviderInfo::name).toList();
    }

    /** The providers, layers and hooks whose jars lie beside this bundle's own. */
    Map<String, BundleFile> distribution() {
        String location = services.context().getBundle().getLocation();
        String path = location.substring(Math.max(0, location.indexOf('/')));
        Path folder = Path.of(location.startsWith("reference:") ? path.replace("%25", "%") : path)
                .getParent();
        Map<String, BundleFile> byName = new TreeMap<>();
        if (folder != null) {
            BundleFile.in(folder).forEach(jar -> jar.pluginName().ifPresent(name -> byName.put(name, jar)));
        }
        return byName;
    }

    private String find(String what, String typed, boolean hook) {
        List<String> known = new ArrayList<>();
        services.registry().installed().stream()
                .filter(each -> (each.kind() == ProviderKind.HOOK) == hook)
                .forEach(each -> known.add(each.name()));
        if (match(typed, known).isEmpty()) {
            distribution().keySet().stream()
                    .filter(name -> name.startsWith(HOOK) == hook)
                    .forEach(known::add);
        }
        return match(typed, known).orElseThrow(() -> unknown(what, typed, known));
    }
}
