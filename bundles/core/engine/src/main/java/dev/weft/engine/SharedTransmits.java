package dev.weft.engine;

/** The places for outstanding operations that one endpoint has, or that several share. */
public final class SharedTransmits {
    int free;

    public SharedTransmits(int places) {
        free = places;
    }
}
