package dev.weft.rxd;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Ranges;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.engine.Target;
import org.jspecify.annotations.Nullable;

/** Turns the packets of one lane, in order, into calls on the sink. It throws if the peer asks what cannot be done. */
final class Assembler {
    /** Several times what a peer may have outstanding. */
    private static final int MOST_ANSWERS = 4096;

    private static final AtomicType[] TYPES = AtomicType.values();
    private static final AtomicOperation[] OPERATIONS = AtomicOperation.values();

    private final Link link;
    private final Sink sink;
    private final Packets packets;
    private final Request request = new Request();
    private final Ranges ranges = new Ranges();

    /** The message or write whose data packets are due. */
    private @Nullable Inbound current;

    private long segment;

    Assembler(Link link, Station station) {
        this.link = link;
        sink = station.sink();
        packets = station.packets();
    }

    static void append(Inbound to, long due, long segment, Slab bytes, int at, int length) {
        if (segment != due || length == 0 || length > to.remaining()) {
            throw Wire.malformed("segment " + segment + " with " + length + " bytes, where segment " + due
                    + " was due with at most " + to.remaining());
        }
        to.write(bytes.segment(), at, length);
    }

    boolean isMidway() {
        return current != null;
    }

    /** Returns false if the packet must be offered again later. */
    boolean take(Slab bytes, int at, int length) {
        int type = Wire.type(bytes, at);
        if (current == null && Request.startsOperation(type)) {
            int header = request.read(bytes, at, length);
            return type <= Wire.TAGGED
                    ? takeMessage(bytes, at + header, length - header)
                    : takeAccess(bytes, at + header, length - header);
        }
        int count = length - Wire.HEADER_SIZE;
        if (count >= 0 && type == Wire.DATA && current != null) {
            append(current, segment++, bytes.get(at + Wire.THIRD), bytes, at + Wire.HEADER_SIZE, count);
            completeIfWhole(current);
        } else if (count >= 0 && type == Wire.ANSWER) {
            link.awaited.answer(
                    Wire.getInt(bytes, at + Wire.FIRST),
                    bytes.get(at + Wire.THIRD),
                    bytes,
                    at + Wire.HEADER_SIZE,
                    count);
        } else if (count == 0 && type == Wire.FETCH) {
            Outbound message = link.awaited.takeAnnounced(Wire.getInt(bytes, at + Wire.FIRST));
            link.answers().addAnswer(message, Wire.getInt(bytes, at + Wire.SECOND));
        } else {
            throw Wire.malformed("an unexpected packet of type " + type + " and " + length + " bytes");
        }
        return true;
    }

    void abandon(FabricException cause) {
        Inbound unfinished = current;
        current = null;
        if (unfinished != null) {
            unfinished.fail(cause);
        }
    }

    private boolean takeMessage(Slab bytes, int at, int count) {
        int flags = (request.has(Wire.HAS_TAG) ? Flags.TAGGED : 0) | dataFlag();
        if (request.has(Wire.HAS_TAG) != (request.type == Wire.TAGGED) || count > request.length) {
            throw Wire.malformed("a message whose header contradicts itself");
        } else if (count == request.length) {
            return sink.deliver(link.peer, flags, request.tag, request.data, bytes, at, count);
        } else if (request.has(Wire.ANNOUNCED) && link.isExtended()) {
            return link.claims.announce(flags, request);
        }
        Inbound message = sink.begin(link.peer, flags, request.tag, request.data, request.length);
        if (message != null) {
            begin(message, bytes, at, count);
        }
        return message != null;
    }

    private boolean takeAccess(Slab bytes, int at, int count) {
        boolean answered = request.type != Wire.WRITE && request.type != Wire.ATOMIC;
        Target target = sink.target();
        if ((answered && link.answers().answers() >= MOST_ANSWERS) || !target.hasRoomFor(dataFlag())) {
            return false;
        }
        ranges.clear();
        for (int word = 0; word < 3 * request.rangeCount; word += 3) {
            ranges.add(request.ranges[word], request.ranges[word + 1], request.ranges[word + 2]);
        }
        if (answered && request.has(Wire.INLINE)) {
            throw Wire.malformed("a request with no number for its answer");
        } else if (request.type >= Wire.ATOMIC) {
            applyAtomic(target, bytes, at, count, answered);
        } else if (ranges.total() != request.length || count > (answered ? 0 : request.length)) {
            throw Wire.malformed("an access of " + request.length + " bytes to ranges of " + ranges.total());
        } else if (!answered) {
            begin(target.write(link.peer, ranges, dataFlag(), request.data), bytes, at, count);
        } else if (request.length == 0) {
            target.read(link.peer, ranges).complete();
        } else {
            link.answers().addAnswer(target.read(link.peer, ranges), request.transfer);
        }
        return true;
    }

    private void applyAtomic(Target target, Slab bytes, int at, int count, boolean fetches) {
        if (Integer.compareUnsigned(request.atomicType, TYPES.length) >= 0
                || Integer.compareUnsigned(request.atomicOperation, OPERATIONS.length) >= 0) {
            throw Wire.malformed("the unknown atomic " + request.atomicOperation + " on type " + request.atomicType);
        }
        AtomicOperation operation = OPERATIONS[request.atomicOperation];
        long total = ranges.total();
        if (total > packets.segmentSize()
                || operation.compares() != (request.type == Wire.ATOMIC_COMPARE)
                || count != (operation == AtomicOperation.READ ? 0 : operation.compares() ? 2 * total : total)) {
            throw Wire.malformed(operation + " with " + count + " bytes for ranges of " + total);
        }
        Packet answer = packets.take();
        boolean kept = false;
        try {
            target.atomic(
                    link.peer,
                    ranges,
                    operation,
                    TYPES[request.atomicType],
                    bytes.segment(),
                    at,
                    fetches ? answer.bytes.segment() : null,
                    answer.at + Wire.HEADER_SIZE,
                    dataFlag(),
                    request.data);
            kept = fetches && total > 0;
        } finally {
            if (!kept) {
                packets.give(answer);
            }
        }
        if (kept) {
            Wire.start(answer.bytes, answer.at, Wire.ANSWER, request.transfer, 0, 0);
            answer.length = Wire.HEADER_SIZE + (int) total;
            link.answers().addAnswer(answer);
        }
    }

    private void begin(Inbound inbound, Slab bytes, int at, int count) {
        current = inbound;
        segment = 0;
        inbound.write(bytes.segment(), at, count);
        completeIfWhole(inbound);
    }

    private void completeIfWhole(Inbound inbound) {
        FabricException failure = inbound instanceof Target.Write write ? write.failure() : null;
        if (failure != null) {
            throw failure;
        } else if (inbound.remaining() == 0) {
            current = null;
            inbound.complete();
        }
    }

    private int dataFlag() {
        return request.has(Wire.HAS_DATA) ? Flags.DATA : 0;
    }
}
