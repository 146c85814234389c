package dev.weft.api;

/** The kind of address that endpoints have. */
public enum AddressFormat implements Symbolic {
    /** Any of the socket formats. */
    SOCKET("FI_SOCKADDR"),
    /** IPv4 or IPv6. */
    IP("FI_SOCKADDR_IP"),
    IPV4("FI_SOCKADDR_IN"),
    IPV6("FI_SOCKADDR_IN6"),
    INFINIBAND("FI_SOCKADDR_IB"),
    /** A name that the provider makes up. */
    TEXT("FI_ADDR_STR"),
    MLX("FI_ADDR_MLX"),
    PSMX2("FI_ADDR_PSMX2"),
    PSMX3("FI_ADDR_PSMX3"),
    INFINIBAND_DATAGRAM("FI_ADDR_IB_UD"),
    EFA("FI_ADDR_EFA"),
    OPX("FI_ADDR_OPX"),
    CXI("FI_ADDR_CXI"),
    UCX("FI_ADDR_UCX");

    private final String symbol;

    AddressFormat(String symbol) {
        this.symbol = symbol;
    }

    @Override
    public String symbol() {
        return symbol;
    }
}
