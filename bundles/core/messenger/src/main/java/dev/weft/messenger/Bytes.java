package dev.weft.messenger;

import dev.weft.api.Endpoint;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;

/** A program's buffer of any kind: a part of a {@code byte[]}, or a whole segment. */
record Bytes(Object memory, int offset, long length) {
    static final Bytes NONE = of(new byte[0]);

    private static final int LONGEST_ARRAY = 1 << 30;

    static Bytes of(byte[] array) {
        return new Bytes(array, 0, array.length);
    }

    static Bytes of(ByteBuffer buffer) {
        return buffer.hasArray()
                ? new Bytes(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining())
                : of(MemorySegment.ofBuffer(buffer));
    }

    static Bytes of(MemorySegment segment) {
        return new Bytes(segment, 0, segment.byteSize());
    }

    boolean send(Endpoint endpoint, long peer, long tag, int flags, long context) {
        return memory instanceof byte[] array
                ? endpoint.send(array, offset, (int) length, peer, tag, 0, flags, context)
                : endpoint.send((MemorySegment) memory, 0, length, peer, tag, 0, flags, context);
    }

    boolean receive(Endpoint endpoint, long source, long tag, long ignore, long context) {
        return memory instanceof byte[] array
                ? endpoint.receiveTagged(array, offset, (int) length, source, tag, ignore, context)
                : endpoint.receiveTagged((MemorySegment) memory, 0, length, source, tag, ignore, context);
    }

    Bytes copy() {
        return length <= LONGEST_ARRAY
                ? of(segment().toArray(ValueLayout.JAVA_BYTE))
                : of(Arena.ofAuto().allocate(length).copyFrom(segment()));
    }

    MemorySegment segment() {
        return memory instanceof byte[] array
                ? MemorySegment.ofArray(array).asSlice(offset, length)
                : (MemorySegment) memory;
    }
}
