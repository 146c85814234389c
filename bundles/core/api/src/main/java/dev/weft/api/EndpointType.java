package dev.weft.api;

/** How an endpoint carries messages. */
public enum EndpointType {
    /** Reliable, in order, and to any number of peers ({@code FI_EP_RDM}). */
    RELIABLE_DATAGRAM
}
