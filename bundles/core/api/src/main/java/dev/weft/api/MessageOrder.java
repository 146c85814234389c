package dev.weft.api;

/** A promise that operations of one kind never overtake those of another on their way to a peer. */
public enum MessageOrder implements Symbolic {
    READ_AFTER_READ("FI_ORDER_RAR"),
    READ_AFTER_WRITE("FI_ORDER_RAW"),
    READ_AFTER_SEND("FI_ORDER_RAS"),
    WRITE_AFTER_READ("FI_ORDER_WAR"),
    WRITE_AFTER_WRITE("FI_ORDER_WAW"),
    WRITE_AFTER_SEND("FI_ORDER_WAS"),
    SEND_AFTER_READ("FI_ORDER_SAR"),
    SEND_AFTER_WRITE("FI_ORDER_SAW"),
    SEND_AFTER_SEND("FI_ORDER_SAS"),
    RMA_READ_AFTER_READ("FI_ORDER_RMA_RAR"),
    RMA_READ_AFTER_WRITE("FI_ORDER_RMA_RAW"),
    RMA_WRITE_AFTER_READ("FI_ORDER_RMA_WAR"),
    RMA_WRITE_AFTER_WRITE("FI_ORDER_RMA_WAW"),
    ATOMIC_READ_AFTER_READ("FI_ORDER_ATOMIC_RAR"),
    ATOMIC_READ_AFTER_WRITE("FI_ORDER_ATOMIC_RAW"),
    ATOMIC_WRITE_AFTER_READ("FI_ORDER_ATOMIC_WAR"),
    ATOMIC_WRITE_AFTER_WRITE("FI_ORDER_ATOMIC_WAW");

    private final String symbol;

    MessageOrder(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
