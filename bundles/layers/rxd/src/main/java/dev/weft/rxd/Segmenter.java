package dev.weft.rxd;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Cuts the operations and answers that wait for one lane into packets, in order. */
final class Segmenter {
    /** Between two Wefts, a longer message is announced, so that it holds up nothing while no receive matches it. */
    private static final long LONGEST_EAGER = 256 << 10;

    /** An operation, the bytes of an answer, or a packet that is ready. */
    private static final class Job {
        @Nullable
        Outbound source;

        @Nullable
        Packet ready;

        boolean answers;
        boolean started;
        int transfer;
        long segment;
    }

    private final Packets packets;
    private final Awaited awaited;
    private final ArrayDeque<Job> jobs = new ArrayDeque<>(2);
    private final ArrayDeque<Job> idle = new ArrayDeque<>(2);
    private final Request request = new Request();
    private int answers;

    Segmenter(Packets packets, Awaited awaited) {
        this.packets = packets;
        this.awaited = awaited;
    }

    boolean isEmpty() {
        return jobs.isEmpty();
    }

    /** Whether the next packet's bytes may be confined to a thread. An array, such as an inject's copy, is not. */
    boolean needsProgramsThread() {
        Outbound source = jobs.getFirst().source;
        return source != null && !(source.buffer() instanceof byte[] && source.contiguous() == source.remaining());
    }

    /** How many of the jobs the peer has caused. */
    int answers() {
        return answers;
    }

    void addOperation(Outbound operation) {
        add(operation, null, false, 0);
    }

    void addAnswer(Outbound bytes, int transfer) {
        add(bytes, null, true, transfer);
    }

    void addAnswer(Packet packet) {
        add(null, packet, true, 0);
    }

    /**
     * The next packet, or null if its operation has failed instead.
     *
     * @throws FabricException if a transfer that the peer waits for cannot go on
     */
    @Nullable
    Packet next(boolean extended) {
        Job job = jobs.getFirst();
        Outbound source = job.source;
        if (source == null) {
            Packet ready = job.ready;
            retire();
            return ready;
        }
        Packet packet = packets.take();
        boolean midway = job.started || job.answers;
        try {
            if (midway ? writeSegment(job, source, packet) : writeRequest(source, packet, extended)) {
                retire();
            } else {
                job.started = true;
            }
            return packet;
        } catch (FabricException e) {
            packets.give(packet);
            retire();
            source.fail(e);
            if (midway) {
                throw e;
            }
            return null;
        }
    }

    void abandon(FabricException cause) {
        while (!jobs.isEmpty()) {
            Outbound source = jobs.getFirst().source;
            Packet ready = jobs.getFirst().ready;
            retire();
            if (source != null) {
                source.fail(cause);
            } else {
                packets.give(requireNonNull(ready));
            }
        }
    }

    /** Returns whether it was the last. */
    private boolean writeSegment(Job job, Outbound source, Packet packet) {
        Wire.start(packet.bytes, packet.at, job.answers ? Wire.ANSWER : Wire.DATA, job.transfer, 0, job.segment++);
        fill(packet, Wire.HEADER_SIZE, source);
        packet.ends = source.remaining() == 0 ? source : null;
        return source.remaining() == 0;
    }

    /** Returns whether no data packets follow. */
    private boolean writeRequest(Outbound operation, Packet packet, boolean extended) {
        Inbound result = operation.result();
        describe(operation, result != null);
        boolean announced = extended && request.type <= Wire.TAGGED && operation.length() > LONGEST_EAGER;
        if (result != null || announced || operation.length() > packets.size - request.size()) {
            request.flags = (request.flags & ~Wire.INLINE) | (announced ? Wire.ANNOUNCED : 0);
            long beyondFirst = Math.max(0, operation.length() - (packets.size - request.size()));
            request.packets = request.type == Wire.READ
                    ? Math.ceilDiv(operation.extent(), packets.segmentSize())
                    : 1 + Math.ceilDiv(beyondFirst, packets.segmentSize());
        }
        if (announced) {
            packet.length = request.size();
            packet.transfer = awaited.add(operation);
        } else {
            fill(packet, request.size(), operation);
            if (result != null && result.length() > 0) {
                packet.transfer = awaited.add(result);
            } else if (operation.remaining() == 0) {
                packet.ends = operation; // C does not answer a read of nothing
            }
        }
        request.transfer = Math.max(0, packet.transfer);
        request.write(packet.bytes, packet.at);
        return announced || operation.remaining() == 0;
    }

    @SuppressWarnings("EnumOrdinal") // they are libfabric's numbers
    private void describe(Outbound operation, boolean fetches) {
        boolean tagged = (operation.flags() & Flags.TAGGED) != 0;
        request.type = switch (operation.kind()) {
            case MESSAGE -> tagged ? Wire.TAGGED : Wire.MESSAGE;
            case WRITE -> Wire.WRITE;
            case READ -> Wire.READ;
            case ATOMIC -> {
                request.atomicType = operation.atomicType().ordinal();
                request.atomicOperation = operation.atomicOperation().ordinal();
                yield operation.atomicOperation().compares()
                        ? Wire.ATOMIC_COMPARE
                        : fetches ? Wire.ATOMIC_FETCH : Wire.ATOMIC;
            }
        };
        request.flags =
                Wire.INLINE | (tagged ? Wire.HAS_TAG : 0) | ((operation.flags() & Flags.DATA) != 0 ? Wire.HAS_DATA : 0);
        request.tag = operation.tag();
        request.data = operation.data();
        request.length = operation.extent();
        request.rangeCount = request.type >= Wire.READ ? 1 : 0;
        request.ranges[0] = operation.address();
        request.ranges[1] = operation.extent();
        request.ranges[2] = operation.key();
    }

    private void fill(Packet packet, int header, Outbound source) {
        int count = (int) Math.min(source.remaining(), packets.size - header);
        source.read(packet.bytes, packet.at + header, count);
        packet.length = header + count;
    }

    private void add(@Nullable Outbound source, @Nullable Packet ready, boolean answer, int transfer) {
        Job job = idle.isEmpty() ? new Job() : idle.pop();
        job.source = source;
        job.ready = ready;
        job.answers = answer;
        job.started = false;
        job.transfer = transfer;
        job.segment = 0;
        jobs.add(job);
        answers += answer ? 1 : 0;
    }

    private void retire() {
        Job job = jobs.removeFirst();
        answers -= job.answers ? 1 : 0;
        job.source = null;
        job.ready = null;
        idle.push(job);
    }
}
