package dev.weft.api;

/** What an atomic does to each element at its target. The ordinals are libfabric's numbers. */
public enum AtomicOperation implements Symbolic {
    MIN("FI_MIN"),
    MAX("FI_MAX"),
    SUM("FI_SUM"),
    PRODUCT("FI_PROD"),
    LOGICAL_OR("FI_LOR"),
    LOGICAL_AND("FI_LAND"),
    BITWISE_OR("FI_BOR"),
    BITWISE_AND("FI_BAND"),
    LOGICAL_XOR("FI_LXOR"),
    BITWISE_XOR("FI_BXOR"),
    /** Changes nothing, so it must fetch. Its operand is not read. */
    READ("FI_ATOMIC_READ"),
    WRITE("FI_ATOMIC_WRITE"),
    /** Writes the operand if the compared value equals the target. This and those after it compare. */
    SWAP_IF_EQUAL("FI_CSWAP"),
    SWAP_IF_NOT_EQUAL("FI_CSWAP_NE"),
    /** Writes the operand if the compared value is at most the target. */
    SWAP_IF_AT_MOST("FI_CSWAP_LE"),
    SWAP_IF_LESS("FI_CSWAP_LT"),
    SWAP_IF_AT_LEAST("FI_CSWAP_GE"),
    SWAP_IF_GREATER("FI_CSWAP_GT"),
    /** Writes those bits of the operand that are set in the compared value. */
    SWAP_MASKED("FI_MSWAP");

    public boolean compares() {
        return compareTo(SWAP_IF_EQUAL) >= 0;
    }

    /** Operations on bits are not for floating types. */
    public boolean suits(AtomicType type) {
        return !type.isFloating()
                || !(this == BITWISE_OR || this == BITWISE_AND || this == BITWISE_XOR || this == SWAP_MASKED);
    }

    private final String symbol;

    AtomicOperation(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
