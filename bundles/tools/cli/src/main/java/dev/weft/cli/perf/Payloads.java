package dev.weft.cli.perf;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AddressVector;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.Flags;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One buffer of any kind, and the API calls that take that kind. */
final class Payloads {
    private static final int PAGE = 4096;

    private final MemorySegment memory;
    private final @Nullable ByteBuffer direct;
    private final byte @Nullable [] array;

    Payloads(BufferKind kind, long size, Domain domain, Arena arena) {
        direct = kind == BufferKind.DIRECT ? ByteBuffer.allocateDirect((int) size) : null;
        array = kind == BufferKind.HEAP ? new byte[(int) size] : null;
        memory = switch (kind) {
            case NATIVE -> arena.allocate(size, PAGE);
            case DIRECT -> MemorySegment.ofBuffer(requireNonNull(direct));
            case HEAP -> MemorySegment.ofArray(requireNonNull(array));
            case FABRIC -> domain.allocate(size).segment();
        };
        memory.fill((byte) 1);
    }

    MemorySegment memory() {
        return memory;
    }

    boolean send(Endpoint endpoint, long offset, long length, long peer, long tag, long data, int flags) {
        if (array != null) {
            return endpoint.send(array, (int) offset, (int) length, peer, tag, data, flags, 0);
        } else if (direct != null) {
            return endpoint.send(direct, (int) offset, (int) length, peer, tag, data, flags, 0);
        }
        return endpoint.send(memory, offset, length, peer, tag, data, flags, 0);
    }

    boolean write(Endpoint endpoint, long length, long peer, long key) {
        if (array != null) {
            return endpoint.write(array, 0, (int) length, peer, 0, key, 0, Flags.DELIVERY_COMPLETE, 0);
        } else if (direct != null) {
            return endpoint.write(direct, 0, (int) length, peer, 0, key, 0, Flags.DELIVERY_COMPLETE, 0);
        }
        return endpoint.write(memory, 0, length, peer, 0, key, 0, Flags.DELIVERY_COMPLETE, 0);
    }

    boolean receive(Endpoint endpoint, long offset, long length, long tag, long context) {
        if (array != null) {
            return endpoint.receiveTagged(array, (int) offset, (int) length, AddressVector.ANY, tag, 0, context);
        } else if (direct != null) {
            return endpoint.receiveTagged(direct, (int) offset, (int) length, AddressVector.ANY, tag, 0, context);
        }
        return endpoint.receiveTagged(memory, offset, length, AddressVector.ANY, tag, 0, context);
    }
}
