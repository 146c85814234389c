package dev.weft.api;

import java.util.Locale;

/** The endpoints that a hook goes on. */
public sealed interface HookTarget {
    HookTarget ALL = new All();

    /** Those with this provider or layer anywhere in their stack. */
    static HookTarget provider(String name) {
        return new OfProvider(name.strip().toLowerCase(Locale.ROOT));
    }

    /** The one with this {@link EndpointInfo#number}. */
    static HookTarget endpoint(long number) {
        return new OneEndpoint(number);
    }

    /** Reads what follows the {@code @} in {@code FI_HOOK}: nothing, an endpoint's number or a provider's name. */
    static HookTarget parse(String text) {
        String word = text.strip();
        if (word.isEmpty()) {
            return ALL;
        }
        return word.matches("\\d{1,18}") ? endpoint(Long.parseLong(word)) : provider(word);
    }

    /** Every endpoint. */
    record All() implements HookTarget {}

    /** See {@link HookTarget#provider}. */
    record OfProvider(String name) implements HookTarget {}

    /** See {@link HookTarget#endpoint}. */
    record OneEndpoint(long number) implements HookTarget {}
}
