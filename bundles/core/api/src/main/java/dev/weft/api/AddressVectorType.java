package dev.weft.api;

/** What the numbers of an {@link AddressVector} are. */
public enum AddressVectorType implements Symbolic {
    /** Indices, from 0 up. */
    TABLE("FI_AV_TABLE"),
    /** Whatever the provider likes. */
    MAP("FI_AV_MAP");

    private final String symbol;

    AddressVectorType(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
