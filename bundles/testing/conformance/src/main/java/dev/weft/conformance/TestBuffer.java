package dev.weft.conformance;

import dev.weft.api.Endpoint;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** A buffer of one kind, with its contents as a segment and the calls that take it. */
record TestBuffer(MemorySegment contents, Post send, Post receive, Access write, Access read) {
    interface Access {
        boolean post(int offset, int length, long peer, long address, long key);
    }

    interface Post {
        boolean post(int offset, int length, long peer);
    }

    enum Kind {
        NATIVE,
        DOMAIN,
        HEAP_SEGMENT,
        ARRAY,
        DIRECT_BUFFER,
        HEAP_BUFFER
    }

    static TestBuffer of(Kind kind, Node node, int size) {
        Endpoint endpoint = node.endpoint();
        return switch (kind) {
            case NATIVE -> of(endpoint, Arena.ofAuto().allocate(size));
            case DOMAIN ->
                of(endpoint, node.domain().allocate(size + 3L).segment().asSlice(3));
            case HEAP_SEGMENT ->
                of(endpoint, MemorySegment.ofArray(new long[size / 8 + 1]).asSlice(0, size));
            case ARRAY -> of(endpoint, new byte[size]);
            case DIRECT_BUFFER ->
                of(endpoint, ByteBuffer.allocateDirect(size + 3).slice(3, size));
            case HEAP_BUFFER -> of(endpoint, ByteBuffer.allocate(size + 3).slice(3, size));
        };
    }

    private static TestBuffer of(Endpoint endpoint, MemorySegment segment) {
        return new TestBuffer(
                segment,
                (offset, length, peer) -> endpoint.sendTagged(segment, offset, length, peer, 1, 0),
                (offset, length, peer) -> endpoint.receiveTagged(segment, offset, length, peer, 1, 0, 0),
                (offset, length, peer, address, key) -> endpoint.write(segment, offset, length, peer, address, key, 0),
                (offset, length, peer, address, key) -> endpoint.read(segment, offset, length, peer, address, key, 0));
    }

    private static TestBuffer of(Endpoint endpoint, byte[] array) {
        return new TestBuffer(
                MemorySegment.ofArray(array),
                (offset, length, peer) -> endpoint.sendTagged(array, offset, length, peer, 1, 0),
                (offset, length, peer) -> endpoint.receiveTagged(array, offset, length, peer, 1, 0, 0),
                (offset, length, peer, address, key) ->
                        endpoint.write(array, offset, length, peer, address, key, 0, 0, 0),
                (offset, length, peer, address, key) -> endpoint.read(array, offset, length, peer, address, key, 0, 0));
    }

    private static TestBuffer of(Endpoint endpoint, ByteBuffer buffer) {
        MemorySegment contents = MemorySegment.ofBuffer(buffer);
        buffer.position(1).limit(2); // which must make no difference
        return new TestBuffer(
                contents,
                (offset, length, peer) -> endpoint.sendTagged(buffer, offset, length, peer, 1, 0),
                (offset, length, peer) -> endpoint.receiveTagged(buffer, offset, length, peer, 1, 0, 0),
                (offset, length, peer, address, key) ->
                        endpoint.write(buffer, offset, length, peer, address, key, 0, 0, 0),
                (offset, length, peer, address, key) ->
                        endpoint.read(buffer, offset, length, peer, address, key, 0, 0));
    }
}
