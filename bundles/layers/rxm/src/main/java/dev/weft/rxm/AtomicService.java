package dev.weft.rxm;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Peer;
import dev.weft.engine.Ranges;
import dev.weft.engine.Slab;
import dev.weft.engine.Target;

/**
 * Applies the atomics that peers ask for.
 *
 * <pre>
 * request   four ranges, whose lengths count elements (96), operands, compared values
 * response  status: 0 or an error's number, negated (4, big-endian), length (4, big-endian), earlier values
 * </pre>
 */
final class AtomicService {
    static final int STATUS_SIZE = 8;

    /** {@code FI_EOPNOTSUPP}, for the types that C has and Java has not. */
    private static final int UNSUPPORTED = 95;

    private static final AtomicType[] TYPES = AtomicType.values();
    private static final AtomicOperation[] OPERATIONS = AtomicOperation.values();

    private final Target target;
    private final Packets packets;
    private final Slab results;
    private final int mostBytes;
    private final Ranges ranges = new Ranges();

    AtomicService(Target target, Packets packets, Slab results, int bufferSize) {
        this.target = target;
        this.packets = packets;
        this.results = results;
        mostBytes = bufferSize - STATUS_SIZE;
    }

    static int kindOf(AtomicOperation operation, boolean fetches) {
        return operation.compares() ? Header.ATOMIC_COMPARE : fetches ? Header.ATOMIC_FETCH : Header.ATOMIC;
    }

    /** Returns the response, or throws if the request breaks the protocol. */
    Packet serve(Peer source, Header header, Slab request, int payload) {
        Header.check(header.total == payload && payload >= Header.RANGES_SIZE, "an atomic is not as long as it says");
        int typeNumber = (int) Header.field(header.tag, 0, 1);
        int operationNumber = (int) Header.field(header.tag, 1, 1);
        if (typeNumber >= TYPES.length || operationNumber >= OPERATIONS.length) {
            return response(header, UNSUPPORTED, 0);
        }
        AtomicType type = TYPES[typeNumber];
        AtomicOperation operation = OPERATIONS[operationNumber];
        boolean fetches = header.operation != Header.ATOMIC || operation == AtomicOperation.READ;
        Header.check(header.operation == kindOf(operation, fetches), "an atomic's kind does not fit its operation");
        int length = readRanges(request, Header.field(header.tag, 2, 1), type);
        int copies = operation == AtomicOperation.READ ? 0 : operation.compares() ? 2 : 1;
        Header.check(payload == Header.RANGES_SIZE + copies * length, "an atomic's operands do not fit its ranges");
        try {
            target.atomic(
                    source,
                    ranges,
                    operation,
                    type,
                    request.segment(),
                    Header.SIZE + Header.RANGES_SIZE,
                    fetches ? results.segment() : null,
                    0,
                    Flags.NONE,
                    0);
        } catch (FabricException e) {
            return response(header, e.code().number(), 0);
        }
        return response(header, 0, fetches ? length : 0);
    }

    /** Returns how many bytes they cover. */
    private int readRanges(Slab request, long count, AtomicType type) {
        Header.check(count <= Ranges.MOST, "an atomic has more than four ranges");
        ranges.clear();
        for (int i = 0, at = Header.SIZE; i < count; i++, at += Header.RANGE_SIZE) {
            long elements = request.get(at + 8);
            Header.check(
                    elements >= 0 && elements <= (mostBytes - ranges.total()) / type.size(),
                    "an atomic covers more than a packet holds");
            ranges.add(request.get(at), elements * type.size(), request.get(at + 16));
        }
        return (int) ranges.total();
    }

    private Packet response(Header request, int error, int length) {
        Packet packet = packets.take(STATUS_SIZE + length);
        long description = Header.at(Header.field(request.tag, 0, 2), 0, 2);
        Header.write(
                packet,
                Header.ATOMIC_RESPONSE,
                request.id,
                request.operation,
                STATUS_SIZE + length,
                Flags.NONE,
                0,
                description);
        packet.set(Header.SIZE, Header.at(Header.bigEndian(-error), 0, 4) | Header.at(Header.bigEndian(length), 4, 4));
        results.read(0, packet.bytes, Header.SIZE + STATUS_SIZE, length);
        return packet;
    }
}
