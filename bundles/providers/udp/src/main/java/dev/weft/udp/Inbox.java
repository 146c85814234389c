package dev.weft.udp;

import dev.weft.api.Flags;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Where an endpoint's sockets read to, and the way from there to the sink. */
final class Inbox {
    final ByteBuffer bytes = ByteBuffer.allocateDirect(UdpSocket.BUFFER_SIZE);
    final Slab memory = new Slab(MemorySegment.ofBuffer(bytes));
    final Sources sources;
    private final Sink sink;

    Inbox(Sink sink) {
        this.sink = sink;
        sources = new Sources(sink);
    }

    /**
     * Delivers a run of datagrams of {@code segment} bytes, and returns their number. One that the sink refuses is
     * dropped, because holding it back would hold back every other peer's too.
     */
    int deliver(Peer source, int length, int segment) {
        int count = 0;
        int at = 0;
        do {
            sink.deliver(source, Flags.NONE, 0, 0, memory, at, Math.min(segment, length - at));
            at += segment;
            count++;
        } while (at < length);
        return count;
    }
}
