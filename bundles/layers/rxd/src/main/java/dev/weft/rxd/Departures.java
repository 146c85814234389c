package dev.weft.rxd;

import dev.weft.api.Flags;
import dev.weft.engine.Slab;
import dev.weft.spi.EndpointDriver;
import java.lang.foreign.Arena;
import java.util.stream.Stream;

/**
 * Gathers packets and hands them to the core as a run. A packet that the core has no room for counts as lost.
 *
 * <p>The core is called from one place. The JIT copies its whole path to each, and took seconds when there were many.
 */
final class Departures {
    private static final int MOST = 1024;
    private static final int MOST_UNKEPT = 8;

    /** An acknowledgement with a full bitmap. */
    private static final int LONGEST_UNKEPT = Wire.HEADER_SIZE + SendWindow.SIZE / Byte.SIZE;

    private final EndpointDriver core;

    /** Where the packets that are not kept are written. */
    private final Slab[] scratch = Stream.generate(() -> new Slab(Arena.ofAuto().allocate(LONGEST_UNKEPT, Long.BYTES)))
            .limit(MOST_UNKEPT)
            .toArray(Slab[]::new);

    private final Slab[] memory = new Slab[MOST];
    private final int[] peers = new int[MOST];
    private final int[] offsets = new int[MOST];
    private final int[] lengths = new int[MOST];
    private final int[] flags = new int[MOST];
    private int count;
    private int unkept;

    Departures(EndpointDriver core) {
        this.core = core;
    }

    /** The packet must stay as it is until the next {@link #push}. */
    void add(int to, Packet packet) {
        if (count == MOST) {
            push();
        }
        append(to, packet.bytes, packet.at, packet.length, Flags.INJECT);
    }

    /**
     * Adds a packet that the caller then writes at the start of the result.
     *
     * @param inquiring whether the core is to say so if it knows that nobody is at that address
     */
    Slab add(int to, int size, boolean inquiring) {
        if (count == MOST || unkept == MOST_UNKEPT) {
            push();
        }
        Slab bytes = scratch[unkept++];
        append(to, bytes, 0, size, inquiring ? Flags.INJECT | Flags.TRANSMIT_COMPLETE : Flags.INJECT);
        return bytes;
    }

    boolean hasRun() {
        return count > 0;
    }

    void push() {
        int total = count;
        count = 0;
        unkept = 0;
        for (int i = 0; i != total; i++) {
            int more = i + 1 == total ? Flags.NONE : Flags.MORE;
            core.send(memory[i].segment(), offsets[i], lengths[i], peers[i], 0, 0, flags[i] | more, 0);
        }
    }

    private void append(int to, Slab bytes, int at, int length, int how) {
        memory[count] = bytes;
        peers[count] = to;
        offsets[count] = at;
        lengths[count] = length;
        flags[count++] = how;
    }
}
