package dev.weft.api;

/** Who keeps queues from overflowing. The first model also serves the programs of the second. */
public enum ResourceManagement implements Symbolic {
    /** The provider, which makes a sender wait. */
    ENABLED("FI_RM_ENABLED"),
    /** The program. */
    DISABLED("FI_RM_DISABLED");

    private final String symbol;

    ResourceManagement(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
