package dev.weft.api;

/** A duty that a provider can put on a program. Hints list those that the program accepts, and an offer those that apply. */
public enum Mode implements Symbolic {
    /** Each operation brings scratch space for the provider. */
    CONTEXT("FI_CONTEXT"),
    /** Each buffer starts with {@link Limit#MESSAGE_PREFIX_SIZE} bytes for the provider. */
    MESSAGE_PREFIX("FI_MSG_PREFIX"),
    /** A list of buffers stays unchanged until its operation ends. */
    ASYNC_VECTORS("FI_ASYNC_IOV"),
    /** A remote write with data uses up a posted receive. */
    DATA_USES_RECEIVE("FI_RX_CQ_DATA"),
    /** What {@link RegistrationMode#LOCAL} was called before API 1.5. */
    LOCAL_REGISTRATION("FI_LOCAL_MR"),
    /** Only endpoints with equal capabilities share a queue. */
    RESTRICTED_COMPLETION("FI_RESTRICTED_COMP"),
    /** As {@link #CONTEXT}, with twice the space. */
    CONTEXT2("FI_CONTEXT2");

    private final String symbol;

    Mode(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
