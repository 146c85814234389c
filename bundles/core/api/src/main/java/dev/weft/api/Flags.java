package dev.weft.api;

/** Bits that describe an operation. They are plain numbers so that posting allocates nothing. */
public final class Flags {
    public static final int NONE = 0;

    /** The message has a tag ({@code FI_TAGGED}). Tagged and untagged messages never match each other. */
    public static final int TAGGED = 1;

    /** Eight bytes of data go into the receiver's completion ({@code FI_REMOTE_CQ_DATA}). */
    public static final int DATA = 1 << 1;

    /**
     * The buffer is the caller's again when the call returns, and without {@link #COMPLETION} there is a completion only on
     * failure ({@code fi_inject}). The length is at most {@link Limits#injectSize}.
     */
    public static final int INJECT = 1 << 2;

    /** In a completion: the operation was a send ({@code FI_SEND}). */
    public static final int SEND = 1 << 3;

    /** In a completion: the operation was a receive ({@code FI_RECV}). */
    public static final int RECEIVE = 1 << 4;

    /** Report success too, for an inject or on an endpoint with selective completion ({@code FI_COMPLETION}). */
    public static final int COMPLETION = 1 << 5;

    /**
     * Another operation for this peer follows at once, so this one may wait to leave with it ({@code FI_MORE}). If none
     * does, it leaves at the next poll, or after about a millisecond.
     */
    public static final int MORE = 1 << 6;

    /** This operation, and those after it, start when all earlier ones to this peer have completed ({@code FI_FENCE}). */
    public static final int FENCE = 1 << 7;

    /** Complete when the buffer is free: the default for sends ({@code FI_INJECT_COMPLETE}). */
    public static final int INJECT_COMPLETE = 1 << 8;

    /** Complete when the operation no longer depends on this side or the network ({@code FI_TRANSMIT_COMPLETE}). */
    public static final int TRANSMIT_COMPLETE = 1 << 9;

    /**
     * Complete when the peer has the message, in a receive or held for one, or has changed its memory: the default for
     * writes and atomics ({@code FI_DELIVERY_COMPLETE}).
     */
    public static final int DELIVERY_COMPLETE = 1 << 10;

    /**
     * A receive takes message after message, each at its {@link Completion#offset}, until less than {@link
     * EndpointOptions#leastMultiReceiveSpace} is left. In a completion: that buffer is yours again ({@code
     * FI_MULTI_RECV}).
     */
    public static final int MULTI_RECEIVE = 1 << 11;

    /**
     * A tagged receive takes nothing. It completes at once, with the {@link Completion#messageLength} of the oldest
     * message that matches, or with {@link ErrorCode#NO_MESSAGE} ({@code FI_PEEK}).
     */
    public static final int PEEK = 1 << 12;

    /**
     * With {@link #PEEK}, sets the message aside. Alone, and with the same context, receives it ({@code FI_CLAIM}). A message
     * that waits for room under {@link Limit#UNEXPECTED_BYTES} can be peeked at and received, but not claimed or discarded.
     */
    public static final int CLAIM = 1 << 13;

    /** With {@link #PEEK} or {@link #CLAIM}, drops the message ({@code FI_DISCARD}). */
    public static final int DISCARD = 1 << 14;

    /** In a completion: the operation was a read, or an atomic that fetches ({@code FI_READ}). */
    public static final int READ = 1 << 15;

    /** In a completion: the operation was a write, or an atomic that does not fetch ({@code FI_WRITE}). */
    public static final int WRITE = 1 << 16;

    /** In a completion: the operation was an atomic ({@code FI_ATOMIC}). */
    public static final int ATOMIC = 1 << 17;

    /** A right of a {@link MemoryRegion} ({@code FI_REMOTE_READ}). */
    public static final int REMOTE_READ = 1 << 18;

    /**
     * A right of a {@link MemoryRegion}. In a completion, which has the context 0 and uses up no receive: a peer has
     * written here with {@link #DATA} ({@code FI_REMOTE_WRITE}).
     */
    public static final int REMOTE_WRITE = 1 << 19;

    private Flags() {}
}
