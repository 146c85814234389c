package dev.weft.rxd;

import dev.weft.api.Flags;
import dev.weft.engine.Slab;
import dev.weft.spi.EndpointDriver;
import java.lang.foreign.Arena;

/**
 * Hands packets to the core. Each waits here until it is known whether another follows, so that the core can send a run
 * of them at once. A packet that the core has no room for counts as lost.
 */
final class Departures {
    /** Where a packet that is not kept is written. */
    private final Slab scratch;

    private final EndpointDriver core;
    private Slab bytes;
    private int peer;
    private int at;
    private int length;
    private int flags;

    Departures(EndpointDriver core, int size) {
        this.core = core;
        scratch = new Slab(Arena.ofAuto().allocate(size, Long.BYTES));
        bytes = scratch;
    }

    void add(int to, Packet packet) {
        pass(Flags.MORE);
        bytes = packet.bytes;
        peer = to;
        at = packet.at;
        length = packet.length;
        flags = Flags.INJECT;
    }

    /**
     * Adds a packet that the caller then writes at the start of the result.
     *
     * @param inquiring whether the core is to say so if it knows that nobody is at that address
     */
    Slab add(int to, int size, boolean inquiring) {
        pass(Flags.MORE);
        bytes = scratch;
        peer = to;
        at = 0;
        length = size;
        flags = inquiring ? Flags.INJECT | Flags.TRANSMIT_COMPLETE : Flags.INJECT;
        return scratch;
    }

    boolean hasRun() {
        return length > 0;
    }

    /** Ends a run. */
    void push() {
        pass(Flags.NONE);
    }

    private void pass(int more) {
        int size = length;
        if (size > 0) {
            length = 0;
            core.send(bytes.segment(), at, size, peer, 0, 0, flags | more, 0);
        }
    }
}
