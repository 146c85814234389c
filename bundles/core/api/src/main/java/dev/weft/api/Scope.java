package dev.weft.api;

/** Which providers discovery asks. */
public enum Scope {
    /** The core providers and utility layers that {@code FI_PROVIDER} allows. */
    ORDINARY,
    /** The same, whatever {@code FI_PROVIDER} says. */
    UNFILTERED,
    /** What a layer can lie on: core providers, less those that accept a layer only when they are named. */
    CORE,
    /** The offload providers, which no other scope asks. */
    OFFLOAD
}
