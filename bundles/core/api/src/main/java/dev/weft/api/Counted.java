package dev.weft.api;

/** The operations of an endpoint that a {@link Counter} can count. */
public enum Counted implements Symbolic {
    SENDS("FI_SEND"),
    RECEIVES("FI_RECV"),
    /** With the atomics that fetch. */
    READS("FI_READ"),
    /** With the atomics that do not fetch. */
    WRITES("FI_WRITE"),
    /** Those that peers make here, with their atomics that fetch. */
    REMOTE_READS("FI_REMOTE_READ"),
    /** Those that peers make here, with their atomics that do not fetch. */
    REMOTE_WRITES("FI_REMOTE_WRITE");

    private final String symbol;

    Counted(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
