package dev.weft.api;

import org.jspecify.annotations.Nullable;

/**
 * An installed provider, layer or hook. Later versions add components.
 *
 * @param name in lower case; for one that failed before it could say, the symbolic name of its bundle
 * @param version that of its bundle
 * @param hiddenBecause why discovery does not use it, or null if it does
 */
public record ProviderInfo(
        String name,
        String version,
        ProviderKind kind,
        @Nullable String hiddenBecause) {}
