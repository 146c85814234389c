package dev.weft.libfabric;

import static java.util.stream.Collectors.joining;

import dev.weft.spi.ParameterType;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables that both Weft and the C library read, as the library is to see them while it starts. */
final class SharedVariables {
    private static final String PATH = "FI_PROVIDER_PATH";

    private SharedVariables() {}

    /** Null removes one. Weft applies the filter and the hooks itself, and under its own names. */
    static Map<String, @Nullable String> forLibrary(Map<String, String> environment) {
        Map<String, @Nullable String> changes = new HashMap<>();
        changes.put("FI_PROVIDER", null);
        changes.put("FI_HOOK", null);
        changes.put(PATH, pathForLibrary(environment.getOrDefault(PATH, "")));
        return changes;
    }

    /** Whether the path holds a provider in C, which stands for hardware that Weft cannot know of. */
    static boolean namesProviders(Map<String, String> environment) {
        return pathForLibrary(environment.getOrDefault(PATH, "")) != null;
    }

    /** Any folder there stops the library from searching its own, so those that hold only bundles are left out. */
    private static @Nullable String pathForLibrary(String path) {
        String mark = path.startsWith("@") ? "@" : "";
        String kept = ParameterType.split(path.substring(mark.length()), ":").stream()
                .map(entry -> ParameterType.PATH.parser().apply(entry).toString())
                .filter(entry -> entry.startsWith("+") || holdsProviders(entry))
                .collect(joining(":"));
        return kept.isEmpty() ? null : mark + kept;
    }

    private static boolean holdsProviders(String folder) {
        String[] found = new File(folder).list((_, name) -> name.endsWith("fi.so"));
        return found != null && found.length > 0;
    }
}
