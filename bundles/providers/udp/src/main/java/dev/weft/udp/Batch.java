package dev.weft.udp;

import dev.weft.engine.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Datagrams that can leave in one system call: for one peer, and of one size except for a shorter last one. */
final class Batch {
    /** The limits of {@code UDP_SEGMENT}. */
    private static final int MOST_DATAGRAMS = 64;

    private static final int MOST_BYTES = 65_507;

    private final ByteBuffer bytes = ByteBuffer.allocateDirect(UdpSocket.BUFFER_SIZE);
    final Slab memory = new Slab(MemorySegment.ofBuffer(bytes));

    private @Nullable UdpRoute route;
    private int segment;
    private int count;
    private int start;
    private int end;

    /** Null while it is empty. */
    @Nullable
    UdpRoute route() {
        return route;
    }

    boolean takes(UdpRoute to, int length) {
        return route == null
                || (to.equals(route)
                        && length > 0
                        && length <= segment
                        && end == count * segment
                        && count < MOST_DATAGRAMS
                        && end + length <= MOST_BYTES);
    }

    /** Where the next datagram is to be written before it is {@linkplain #add added}. */
    int end() {
        return end;
    }

    void add(UdpRoute to, int length) {
        if (route == null) {
            route = to;
            segment = length;
        }
        count++;
        end += length;
    }

    int start() {
        return start;
    }

    int length() {
        return end - start;
    }

    int segment() {
        return segment;
    }

    int firstLength() {
        return Math.min(segment, length());
    }

    ByteBuffer firstDatagram() {
        return bytes.limit(start + firstLength()).position(start);
    }

    void remove(int length) {
        start += length;
        if (start == end) {
            route = null;
            count = 0;
            start = 0;
            end = 0;
        }
    }
}
