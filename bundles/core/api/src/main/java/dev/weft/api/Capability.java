package dev.weft.api;

/** Something that a provider can do. */
public enum Capability {
    /** Untagged messages ({@code FI_MSG}). */
    MESSAGE,
    /** Tagged messages ({@code FI_TAGGED}). */
    TAGGED,
    /** Receives that name their source ({@code FI_DIRECTED_RECV}). */
    DIRECTED_RECEIVE,
    /** Completions that name their source ({@code FI_SOURCE}). */
    SOURCE,
    /** Eight bytes that travel beside a message into its completion ({@code FI_REMOTE_CQ_DATA}). */
    REMOTE_DATA,
    /** Peers on this host ({@code FI_LOCAL_COMM}). */
    LOCAL_PEERS,
    /** Peers on other hosts ({@code FI_REMOTE_COMM}). */
    REMOTE_PEERS
}
