package dev.weft.registry.discovery;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.ProviderKind;
import dev.weft.registry.catalog.Catalog;
import dev.weft.registry.catalog.PreferredOrder;
import dev.weft.registry.catalog.Registration;
import dev.weft.spi.Layer;
import dev.weft.spi.ParameterType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The providers that hints name, and libfabric's rules for who may answer. Its numbers for them are given in place.
 *
 * @param stack from the core up
 * @param coreOnly whether the answer is for a layer to lie on
 */
record Request(List<String> stack, Set<String> excluded, boolean coreOnly) {
    private static final String NOT_NAMED = "not asked for";
    private static final String ONLY_BY_NAME = "takes a layer only when both are named";

    static Request parse(@Nullable String text, boolean coreOnly) {
        List<String> stack = new ArrayList<>();
        Set<String> excluded = new LinkedHashSet<>();
        for (String name : ParameterType.split(requireNonNullElse(text, "").toLowerCase(Locale.ROOT), ";")) {
            if (name.startsWith("^")) {
                excluded.add(PreferredOrder.current(name.substring(1).strip()));
            } else {
                stack.add(PreferredOrder.current(name));
            }
        }
        boolean upsideDown = stack.size() == 2 && isUtility(stack.getFirst()) && isCore(stack.getLast());
        return new Request(upsideDown ? stack.reversed() : stack, excluded, coreOnly);
    }

    /** Why this provider is not asked, or null if it is. */
    @Nullable
    String objectionTo(Registration provider, Catalog catalog) {
        if (excluded.contains(provider.name())) {
            return "excluded by the hints"; // 3
        }
        if (coreOnly && provider.kind() != ProviderKind.CORE) {
            return "no core provider"; // 1e
        }
        if (stack.isEmpty()) {
            return coreOnly && !provider.welcomesLayers() ? ONLY_BY_NAME : null; // 1b, 1d
        }
        if (provider.name().equals(stack.getLast())) {
            return null; // 1a, 1b, 2
        }
        if (stack.size() > 1 || !isCore(stack.getFirst()) || !(provider.plugin() instanceof Layer)) {
            return NOT_NAMED;
        }
        Optional<Registration> core = catalog.named(stack.getFirst());
        if (core.isEmpty()) {
            return NOT_NAMED;
        }
        return core.get().welcomesLayers() ? null : core.get().name() + " " + ONLY_BY_NAME; // 1c, 1d
    }

    /** What a layer that may answer asks in turn. It gets another layer only if the hints put one there. */
    Request beneath(String layer) {
        boolean named = !stack.isEmpty() && stack.getLast().equals(layer);
        List<String> rest = named ? stack.subList(0, stack.size() - 1) : stack;
        return new Request(rest, excluded, rest.isEmpty() || isCore(rest.getLast()));
    }

    /** The text that gives this request again, or null for one that names nothing. */
    @Nullable
    String text() {
        String text = Stream.concat(stack.stream(), excluded.stream().map(name -> "^" + name))
                .collect(Collectors.joining(";"));
        return text.isEmpty() ? null : text;
    }

    /** For what a layer asks: whether this provider could lie directly beneath it. */
    boolean concerns(Registration provider) {
        return stack.isEmpty()
                ? provider.kind() == ProviderKind.CORE
                : stack.getLast().equals(provider.name());
    }

    private static boolean isUtility(String name) {
        return Registration.kindOf(name) == ProviderKind.UTILITY;
    }

    private static boolean isCore(String name) {
        return Registration.kindOf(name) == ProviderKind.CORE;
    }
}
