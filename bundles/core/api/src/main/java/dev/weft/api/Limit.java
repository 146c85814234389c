package dev.weft.api;

/** A size or count of an offer. Hints can ask for at least so much. */
public enum Limit implements Symbolic {
    /** The longest message that can be injected. */
    INJECT_SIZE("inject_size"),
    /** How many sends to one peer can be outstanding. */
    SENDS_PER_PEER("size"),
    /** How many buffers one send can gather. */
    TRANSMIT_VECTORS("iov_limit"),
    /** How many remote ranges one operation can name. */
    RMA_VECTORS("rma_iov_limit"),
    /** How many receives can be outstanding. */
    RECEIVES("size"),
    /** How many buffers one receive can fill. */
    RECEIVE_VECTORS("iov_limit"),
    /** How much is held per peer of messages that no receive has matched; past it the peer must wait. */
    UNEXPECTED_BYTES("total_buffered_recv"),
    PROTOCOL_VERSION("protocol_version"),
    /** The longest message. */
    MESSAGE_SIZE("max_msg_size"),
    /** See {@link Mode#MESSAGE_PREFIX}. */
    MESSAGE_PREFIX_SIZE("msg_prefix_size"),
    /** The most bytes of elements in one atomic. */
    ATOMIC_SIZE("max_atomic_size"),
    /** The most bytes that can go with a connect, an accept or a reject. */
    CONNECTION_DATA_SIZE("cm_data_size"),
    /** How many an endpoint has, up to {@link #MOST_TRANSMIT_CONTEXTS}. */
    TRANSMIT_CONTEXTS("tx_ctx_cnt"),
    /** How many an endpoint has, up to {@link #MOST_RECEIVE_CONTEXTS}. */
    RECEIVE_CONTEXTS("rx_ctx_cnt"),
    /** The bytes of a region's key. */
    KEY_SIZE("mr_key_size"),
    /** The bytes of {@link Capability#REMOTE_DATA}. */
    DATA_SIZE("cq_data_size"),
    MOST_TRANSMIT_CONTEXTS("max_ep_tx_ctx"),
    MOST_RECEIVE_CONTEXTS("max_ep_rx_ctx"),
    /** How many a domain can have. */
    COUNTERS("cntr_cnt"),
    /** How many buffers one region can span. */
    REGION_VECTORS("mr_iov_limit");

    private final String symbol;

    Limit(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
