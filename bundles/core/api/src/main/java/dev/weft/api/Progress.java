package dev.weft.api;

/** Who moves messages along. The first model also serves the programs of the second. */
public enum Progress implements Symbolic {
    /** A background thread does whenever the program does not. */
    AUTOMATIC("FI_PROGRESS_AUTO"),
    /** Only polls and waits on the domain's completion queues do. Both sides must keep calling them until their operations have completed. */
    MANUAL("FI_PROGRESS_MANUAL");

    private final String symbol;

    Progress(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
