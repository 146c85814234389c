package dev.weft.api;

/** Which threads may call the objects of a domain. */
public enum Threading {
    /** Any, at any time ({@code FI_THREAD_SAFE}). */
    SAFE,
    /**
     * One at a time ({@code FI_THREAD_DOMAIN}). With {@link Progress#MANUAL}, calls take no lock, and buffers may come
     * from a confined arena.
     */
    DOMAIN
}
