package dev.weft.api;

/** A duty about memory regions ({@code mr_mode}). Hints list those that the program accepts. */
public enum RegistrationMode implements Symbolic {
    /** From before API 1.5, and used alone: {@link #VIRTUAL_ADDRESS}, {@link #ALLOCATED} and {@link #PROVIDER_KEY}. */
    BASIC("FI_MR_BASIC"),
    /** From before API 1.5, and used alone: none of the duties. */
    SCALABLE("FI_MR_SCALABLE"),
    /** Every buffer is registered, also one that no peer touches. */
    LOCAL("FI_MR_LOCAL"),
    /** Keys are longer than 64 bits. */
    RAW("FI_MR_RAW"),
    /** Peers give addresses, not offsets. */
    VIRTUAL_ADDRESS("FI_MR_VIRT_ADDR"),
    /** Only memory that is mapped can be registered. */
    ALLOCATED("FI_MR_ALLOCATED"),
    /** The provider picks the keys. */
    PROVIDER_KEY("FI_MR_PROV_KEY"),
    /** The program says when a region's pages change. */
    MMU_NOTIFY("FI_MR_MMU_NOTIFY"),
    /** A region that will be counted says so when it is registered. */
    RMA_EVENT("FI_MR_RMA_EVENT"),
    /** A region belongs to one endpoint. */
    ENDPOINT("FI_MR_ENDPOINT");

    private final String symbol;

    RegistrationMode(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
