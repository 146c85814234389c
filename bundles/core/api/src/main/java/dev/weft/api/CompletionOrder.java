package dev.weft.api;

/** A promise about the order in which operations end. */
public enum CompletionOrder implements Symbolic {
    /** They complete in the order of posting. */
    STRICT("FI_ORDER_STRICT"),
    /** Their bytes reach memory in order. */
    DATA("FI_ORDER_DATA");

    private final String symbol;

    CompletionOrder(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
