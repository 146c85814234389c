package dev.weft.api;

/** What a program can ask of every operation of a context ({@code op_flags}). */
public enum OperationFlag implements Symbolic {
    MULTICAST("FI_MULTICAST"),
    MULTI_RECEIVE("FI_MULTI_RECV"),
    COMPLETION("FI_COMPLETION"),
    INJECT("FI_INJECT"),
    INJECT_COMPLETE("FI_INJECT_COMPLETE"),
    TRANSMIT_COMPLETE("FI_TRANSMIT_COMPLETE"),
    DELIVERY_COMPLETE("FI_DELIVERY_COMPLETE");

    private final String symbol;

    OperationFlag(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
