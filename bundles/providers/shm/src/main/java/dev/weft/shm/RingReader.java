package dev.weft.shm;

import dev.weft.api.Flags;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import java.lang.invoke.VarHandle;

/** The reading end of a ring: peek at a frame, use it, consume it. It trusts nothing that it reads. */
final class RingReader {
    static final long EMPTY = 0;

    private final Slab file;
    private final Doorbell doorbell;
    private final int start;
    private final int end;
    private final int consumedAt;

    /** Where in the file the next frame is. */
    private int frame;

    private long lap;

    /** Credit goes back a quarter of the ring at a time, which leaves an idle ring room for the longest frame. */
    private int creditAt;

    RingReader(Slab file, Ring ring, Doorbell doorbell) {
        this.file = file;
        this.doorbell = doorbell;
        start = ring.start();
        end = ring.end();
        consumedAt = ring.consumedAt();
        frame = start;
        creditAt = start + ring.capacity() / 4;
    }

    /** The header of the next frame, whose payload is sure to lie within the ring, or {@link #EMPTY}. */
    long peek() {
        long header = glance();
        if (header == EMPTY) {
            return EMPTY;
        }
        int length = Frame.length(header);
        if (!Frame.isOfLap(header, (int) lap)
                || Integer.compareUnsigned(length, Frame.LONGEST_PAYLOAD) > 0
                || Frame.size(length) > end - frame) {
            throw Frame.unexpected(header);
        }
        return header;
    }

    /**
     * Delivers and consumes the messages of one line that come next, and returns how many. It stops at any other frame,
     * and at one that the sink refuses.
     */
    int deliverShortMessages(long glanced, Sink sink, Peer source) {
        Slab memory = file;
        long pattern = Frame.header((int) lap, Frame.MESSAGE, 0, 0);
        int first = frame;
        int at = first;
        long header = glanced;
        try {
            while (at < creditAt && Frame.isShortLike(header, pattern)) {
                VarHandle.acquireFence();
                // Read early, to overlap its cache miss. Past the ring's end it is ignored.
                long next = memory.get(at + Frame.LINE);
                if (!deliver(memory, at, header, Frame.SHORT_PAYLOAD_AT, sink, source)) {
                    break;
                }
                header = next;
                at += Frame.LINE;
            }
        } finally {
            moveTo(at);
        }
        return (at - first) / Frame.LINE;
    }

    /** Offers the message that {@link #peek} returned, and returns whether the sink took it. */
    boolean deliver(long header, Sink sink, Peer source) {
        return deliver(file, frame, header, Frame.payloadAt(Frame.length(header)), sink, source);
    }

    private static boolean deliver(Slab memory, int at, long header, int payloadAt, Sink sink, Peer source) {
        int flags = Frame.flags(header);
        long tag = (flags & Flags.TAGGED) != 0 ? memory.get(at + Frame.FIRST) : 0;
        long data = (flags & Flags.DATA) != 0 ? memory.get(at + Frame.SECOND) : 0;
        return sink.deliver(source, flags, tag, data, memory, at + payloadAt, Frame.length(header));
    }

    /** The header of the next frame, unchecked, or {@link #EMPTY}. */
    long glance() {
        long header = file.getAcquire(frame);
        return Frame.isOfLap(header, (int) lap - 1) ? EMPTY : header;
    }

    long first() {
        return file.get(frame + Frame.FIRST);
    }

    long second() {
        return file.get(frame + Frame.SECOND);
    }

    /** Where in the file the payload starts. */
    int payload(long header) {
        return frame + Frame.payloadAt(Frame.length(header));
    }

    void consume(long header) {
        moveTo(Frame.kind(header) == Frame.PADDING ? end : frame + Frame.size(Frame.length(header)));
    }

    private void moveTo(int next) {
        frame = next;
        if (next >= creditAt) {
            returnCredit();
        }
    }

    private void returnCredit() {
        if (frame == end) {
            frame = start;
            lap++;
        }
        int capacity = end - start;
        creditAt = Math.min(end, frame + capacity / 4);
        file.setRelease(consumedAt, lap * capacity + frame - start);
        doorbell.ringIfAsleep(file);
    }
}
