package dev.weft.rxd;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Slab;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.EndpointDriver;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** The buffers that the core receives into, and the queue of those that it has filled. */
final class Arrivals implements CompletionSink {
    interface Handler {
        void onPacket(Directory.Entry source, Slab bytes, int at, int length);
    }

    /** More than a core delivers in one poll, as a rule. A power of two. */
    private static final int BUFFERS = 256;

    private final int size;
    private final Directory directory;
    private final Slab memory;
    private final int[] buffers = new int[BUFFERS];
    private final int[] lengths = new int[BUFFERS];
    private final long[] peers = new long[BUFFERS];
    private final @Nullable Address[] strangers = new Address[BUFFERS];
    private int head;
    private int tail;

    Arrivals(int size, Directory directory) {
        this.size = size;
        this.directory = directory;
        memory = new Slab(Arena.ofAuto().allocate((long) BUFFERS * size, Long.BYTES));
    }

    void postAll(EndpointDriver core) {
        for (int buffer = 0; buffer < BUFFERS; buffer++) {
            post(core, buffer);
        }
    }

    boolean isEmpty() {
        return head == tail;
    }

    /** Hands over the packets that have arrived, and returns how many. A post can add one that the core had kept. */
    int drain(EndpointDriver core, Handler handler) {
        int count = 0;
        for (; head != tail; count++) {
            int place = head++ & (BUFFERS - 1);
            int buffer = buffers[place];
            Address stranger = strangers[place];
            try {
                if (lengths[place] >= Wire.BASE_SIZE && Wire.isOfThisVersion(memory, buffer * size)) {
                    Directory.Entry source =
                            stranger != null ? directory.at(stranger) : directory.numbered(peers[place]);
                    handler.onPacket(source, memory, buffer * size, lengths[place]);
                }
            } finally {
                post(core, buffer);
            }
        }
        return count;
    }

    @Override
    public void add(long context, long flags, long length, long tag, long data, long peer) {
        add(context, flags, length, tag, data, peer, 0, length, null, null);
    }

    @Override
    public void add(
            long context,
            long flags,
            long length,
            long tag,
            long data,
            long peer,
            long offset,
            long messageLength,
            @Nullable Address unknownSource,
            @Nullable FabricException error) {
        int place = tail++ & (BUFFERS - 1);
        buffers[place] = (int) context;
        lengths[place] = error == null ? (int) length : 0;
        peers[place] = peer;
        strangers[place] = unknownSource;
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    private void post(EndpointDriver core, int buffer) {
        core.receive(memory.segment(), (long) buffer * size, size, AddressVector.ANY, 0, 0, Flags.NONE, buffer);
    }
}
