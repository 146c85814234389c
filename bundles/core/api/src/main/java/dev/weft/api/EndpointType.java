package dev.weft.api;

/** How an endpoint carries messages. */
public enum EndpointType implements Symbolic {
    /** Reliable, in order, and to any number of peers. */
    RELIABLE_DATAGRAM("FI_EP_RDM"),
    /** Reliable, in order, and to the one peer that it is connected with. */
    CONNECTED("FI_EP_MSG"),
    /** To any number of peers, and may be lost, repeated or reordered. */
    DATAGRAM("FI_EP_DGRAM");

    private final String symbol;

    EndpointType(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
