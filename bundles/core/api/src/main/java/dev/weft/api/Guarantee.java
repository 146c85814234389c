package dev.weft.api;

/**
 * A promise of this API that C libfabric has no capability for. Weft's own providers keep them all. A provider on a C
 * library, or a layer on that, lists those that it cannot keep in {@link Attributes#withdrawn}.
 */
public enum Guarantee {
    /** {@link Flags#PEEK}, {@link Flags#CLAIM} and {@link Flags#DISCARD} work. Without it they are refused. */
    PEEKS,
    /** A receive can ignore bits of the tag. Without it that is refused. */
    WILDCARDS,
    /** All 64 bits of a tag travel. Without it, a tag that is too wide is refused with the number that do. */
    WIDE_TAGS,
    /** {@code cancel} ends a receive that waits. Without it the receive stays, and the call returns false. */
    CANCELLING,
    /** Messages with no receive are held up to {@link Limit#UNEXPECTED_BYTES}. Without it, by the library's own rules. */
    BOUNDED_HOLDING,
    /** A large message waits at its sender until a receive has matched it. */
    WAITING_AT_THE_SENDER,
    /** A message with no receive counts as delivered, and holds up nothing that was sent after it. */
    PASSING,
    /** What waits for a peer that has gone fails. Without it, a receive that names that peer may wait on. */
    NOTICE_OF_LOSS,

    /** An empty message can wait for its delivery. Without it, that completes when it has left. */
    EMPTY_DELIVERIES,
    /** Every atomic operation works on every type that it suits. Without it, some fail with {@code NOT_IMPLEMENTED}. */
    ALL_ATOMICS,
    /** A send or write whose arena closes under it fails. Without it, it may go on from a copy made before. */
    FAILING_WITH_THE_BUFFER,
    /** A reject with no data gives {@link ErrorCode#REJECTED}. Without it, {@link ErrorCode#PEER_UNREACHABLE}. */
    EMPTY_REJECTS,
    /**
     * Any memory can be a region, and its arena can close under it. Without it, memory that is on the heap, confined or
     * mapped from a file is refused, and a region keeps its arena open.
     */
    ANY_MEMORY_AS_REGION,
    /** A program can pick a region's key. Without it that is refused. */
    PICKED_KEYS,
    /** A program chooses between offsets and addresses. Without it, count from {@link MemoryRegion#address}. */
    CHOICE_OF_ADDRESSING
}
