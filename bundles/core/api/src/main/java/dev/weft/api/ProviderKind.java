package dev.weft.api;

/** What a provider's bundle does. */
public enum ProviderKind {
    /** It moves bytes. */
    CORE,
    /** It adds to what another does. Its name starts with {@code ofi_}. */
    UTILITY,
    /** It watches the endpoints of others, and makes no offers. */
    HOOK,
    /** It does part of others' work, and is found only by {@link Scope#OFFLOAD}. Its name starts with {@code off_}. */
    OFFLOAD
}
