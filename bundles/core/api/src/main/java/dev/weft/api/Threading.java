package dev.weft.api;

/** Which threads may call the objects of a domain. Each model serves the programs of those after it. */
public enum Threading implements Symbolic {
    /** Any, at any time. */
    SAFE("FI_THREAD_SAFE"),
    /** One at a time for each object. */
    OBJECT("FI_THREAD_FID"),
    /** One at a time for each endpoint, with its contexts. */
    ENDPOINT("FI_THREAD_ENDPOINT"),
    /** One at a time for all the endpoints that share a completion queue. */
    COMPLETION("FI_THREAD_COMPLETION"),
    /** One at a time. With {@link Progress#MANUAL}, calls take no lock, and buffers may come from a confined arena. */
    DOMAIN("FI_THREAD_DOMAIN");

    private final String symbol;

    Threading(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
