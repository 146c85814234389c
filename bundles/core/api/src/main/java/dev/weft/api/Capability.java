package dev.weft.api;

import java.util.Set;

/** Something that a provider can do.  */
public enum Capability implements Symbolic {
    /** Untagged messages. */
    MESSAGE("FI_MSG"),
    /** Reads and writes of a peer's memory. */
    RMA("FI_RMA"),
    /** Tagged messages. */
    TAGGED("FI_TAGGED"),
    /** Atomic operations on a peer's memory. */
    ATOMIC("FI_ATOMIC"),
    /** Messages to a group. */
    MULTICAST("FI_MULTICAST"),
    /** Operations over a set of peers. */
    COLLECTIVE("FI_COLLECTIVE"),
    /** Starting remote reads. */
    READ("FI_READ"),
    /** Starting remote writes. */
    WRITE("FI_WRITE"),
    /** Receiving messages. */
    RECEIVE("FI_RECV"),
    /** Sending messages. */
    SEND("FI_SEND"),
    /** Being the target of reads. */
    REMOTE_READ("FI_REMOTE_READ"),
    /** Being the target of writes. */
    REMOTE_WRITE("FI_REMOTE_WRITE"),
    /** Receives that take several messages. */
    MULTI_RECEIVE("FI_MULTI_RECV"),
    /** Eight bytes that travel beside a message into its completion. */
    REMOTE_DATA("FI_REMOTE_CQ_DATA"),
    /** Operations that a counter starts. */
    TRIGGER("FI_TRIGGER"),
    /** Operations that wait for all earlier ones. */
    FENCE("FI_FENCE"),
    /** RMA that commits to persistent memory. */
    PERSISTENT_MEMORY("FI_RMA_PMEM"),
    /** Completions that give the address of a sender who is missing from the address vector. */
    UNKNOWN_SOURCE("FI_SOURCE_ERR"),
    /** Peers on this host. */
    LOCAL_PEERS("FI_LOCAL_COMM"),
    /** Peers on other hosts. */
    REMOTE_PEERS("FI_REMOTE_COMM"),
    /** Address vectors that processes share. */
    SHARED_ADDRESS_VECTOR("FI_SHARED_AV"),
    /** Counting the reads and writes that peers make here. */
    RMA_EVENT("FI_RMA_EVENT"),
    /** Completions that name their source. */
    SOURCE("FI_SOURCE"),
    /** Sending to one of a peer's receive contexts. */
    NAMED_RECEIVE_CONTEXT("FI_NAMED_RX_CTX"),
    /** Receives that name their source. */
    DIRECTED_RECEIVE("FI_DIRECTED_RECV"),
    /** Buffers in a GPU's or another device's memory. Weft always declines this. */
    DEVICE_MEMORY("FI_HMEM");

    /** What an offer has only if its hints name it, or name none of these. Hints that name no kind of operation get every kind. */
    public static final Set<Capability> PRIMARY = EnumSets.of(
            MESSAGE,
            RMA,
            TAGGED,
            ATOMIC,
            MULTICAST,
            COLLECTIVE,
            NAMED_RECEIVE_CONTEXT,
            DIRECTED_RECEIVE,
            DEVICE_MEMORY);

    /** What concerns an endpoint's sending half. */
    public static final Set<Capability> OF_TRANSMIT = EnumSets.of(
            MESSAGE,
            RMA,
            TAGGED,
            ATOMIC,
            MULTICAST,
            COLLECTIVE,
            READ,
            WRITE,
            SEND,
            REMOTE_DATA,
            TRIGGER,
            FENCE,
            PERSISTENT_MEMORY,
            NAMED_RECEIVE_CONTEXT,
            DEVICE_MEMORY);

    /** What concerns an endpoint's receiving half. */
    public static final Set<Capability> OF_RECEIVE = EnumSets.of(
            MESSAGE,
            RMA,
            TAGGED,
            ATOMIC,
            COLLECTIVE,
            RECEIVE,
            REMOTE_READ,
            REMOTE_WRITE,
            MULTI_RECEIVE,
            REMOTE_DATA,
            TRIGGER,
            PERSISTENT_MEMORY,
            UNKNOWN_SOURCE,
            RMA_EVENT,
            SOURCE,
            DIRECTED_RECEIVE,
            DEVICE_MEMORY);

    /** What concerns a whole domain. */
    public static final Set<Capability> OF_DOMAIN = EnumSets.of(LOCAL_PEERS, REMOTE_PEERS, SHARED_ADDRESS_VECTOR);

    private final String symbol;

    Capability(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
