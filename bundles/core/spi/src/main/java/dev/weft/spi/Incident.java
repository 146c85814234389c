package dev.weft.spi;

/** Something that slows an endpoint, and that no completion shows. */
public enum Incident {
    /** A post was refused because the program has not read its completion queue. */
    QUEUE_FULL,
    /** A peer must wait, since there is no room for its message. The amount is the message's length. */
    HELD_BACK,
    /** Packets were sent again. The amount is their number. */
    RETRANSMISSION
}
