package dev.weft.shm;

import java.lang.foreign.MemorySegment;

/** The writing end of a ring: claim a frame, fill it, publish it. */
final class RingWriter {
    static final long FULL = -1;

    private final MemorySegment file;
    private final Doorbell doorbell;
    private final long start;
    private final int capacity;
    private final int lapShift;
    private final long consumedAt;

    /** Bytes published in all. */
    private long tail;

    /** How far frames may reach by the credit last read. It keeps one line back, so that the next can be cleared. */
    private long limit;

    /** Up to here a line may start with an old payload, which the reader must not take for a header. */
    private long staleUntil;

    RingWriter(MemorySegment file, Ring ring, Doorbell doorbell) {
        this.file = file;
        this.doorbell = doorbell;
        start = ring.start();
        capacity = ring.capacity();
        lapShift = Integer.numberOfTrailingZeros(capacity);
        consumedAt = ring.consumedAt();
    }

    /** Where in the file the next frame goes, or {@link #FULL}. A claim that is not published is simply forgotten. */
    long claim(int payloadLength) {
        if (payloadLength <= Frame.LINE - Frame.PAYLOAD && tail < limit) {
            return offsetOf(tail);
        }
        return claimAny(Frame.size(payloadLength));
    }

    void publish(int kind, int flags, long first, long second, int payloadLength) {
        long frame = offsetOf(tail);
        Words.set(file, frame + Frame.FIRST, first);
        Words.set(file, frame + Frame.SECOND, second);
        commit(kind, flags, payloadLength, Frame.size(payloadLength));
        doorbell.ringIfAsleep();
    }

    /** Claims and publishes a frame that has no payload, and returns whether there was room. */
    boolean offer(int kind, long first, long second) {
        boolean room = claim(0) != FULL;
        if (room) {
            publish(kind, 0, first, second, 0);
        }
        return room;
    }

    private long claimAny(int size) {
        int untilWrap = capacity - ((int) tail & (capacity - 1));
        int padding = size > untilWrap ? untilWrap : 0;
        long end = tail + padding + size;
        if (end > limit && end > readCredit()) {
            return FULL;
        }
        if (size > Frame.LINE) {
            staleUntil = end + capacity;
        }
        if (padding > 0) {
            commit(Frame.PADDING, 0, 0, padding);
        }
        return offsetOf(tail);
    }

    private long readCredit() {
        long consumed = Words.getAcquire(file, consumedAt);
        if (consumed > tail || consumed < tail - capacity || consumed % Frame.LINE != 0) {
            throw Frame.violation("it claims to have read " + consumed + " of " + tail + " bytes");
        }
        limit = consumed + capacity - Frame.LINE;
        return limit;
    }

    private void commit(int kind, int flags, int payloadLength, int size) {
        long position = tail;
        tail = position + size;
        if (tail < staleUntil) {
            Words.set(file, offsetOf(tail), 0);
        }
        int lap = (int) (position >>> lapShift);
        Words.setRelease(file, offsetOf(position), Frame.header(lap, kind, flags, payloadLength));
    }

    private long offsetOf(long position) {
        return start + (position & (capacity - 1));
    }
}
