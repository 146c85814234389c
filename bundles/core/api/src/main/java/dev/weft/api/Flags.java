package dev.weft.api;

/** Bits that describe an operation. They are plain numbers so that posting allocates nothing. */
public final class Flags {
    public static final int NONE = 0;

    /** The message has a tag ({@code FI_TAGGED}). Tagged and untagged messages never match each other. */
    public static final int TAGGED = 1;

    /** Eight bytes of data go into the receiver's completion ({@code FI_REMOTE_CQ_DATA}). */
    public static final int DATA = 1 << 1;

    /**
     * The buffer is the caller's again when the call returns, and there is a completion only on failure ({@code
     * fi_inject}). The length is at most {@link Limits#injectSize}.
     */
    public static final int INJECT = 1 << 2;

    /** In a completion: the operation was a send ({@code FI_SEND}). */
    public static final int SEND = 1 << 3;

    /** In a completion: the operation was a receive ({@code FI_RECV}). */
    public static final int RECEIVE = 1 << 4;

    private Flags() {}
}
