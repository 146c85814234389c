package dev.weft.shm;

import java.lang.foreign.MemorySegment;

/** The reading end of a ring: peek at a frame, use it, consume it. It trusts nothing that it reads. */
final class RingReader {
    static final long EMPTY = 0;

    private final MemorySegment file;
    private final Doorbell doorbell;
    private final long start;
    private final int capacity;
    private final int lapShift;
    private final long consumedAt;

    /** Bytes consumed in all. */
    private long head;

    /** Credit goes back a quarter of the ring at a time, which leaves an idle ring room for the longest frame. */
    private long nextCredit;

    RingReader(MemorySegment file, Ring ring, Doorbell doorbell) {
        this.file = file;
        this.doorbell = doorbell;
        start = ring.start();
        capacity = ring.capacity();
        lapShift = Integer.numberOfTrailingZeros(capacity);
        consumedAt = ring.consumedAt();
        nextCredit = capacity / 4;
    }

    /** The header of the next frame, whose payload is sure to lie within the ring, or {@link #EMPTY}. */
    long peek() {
        long header = Words.getAcquire(file, frame());
        int lap = (int) (head >>> lapShift);
        if (header == EMPTY || Frame.isOfLap(header, lap - 1)) {
            return EMPTY;
        }
        int length = Frame.length(header);
        if (!Frame.isOfLap(header, lap) || length < 0 || length > untilWrap() - Frame.PAYLOAD) {
            throw Frame.unexpected(header);
        }
        return header;
    }

    /** Whether {@link #peek} would return a frame or throw. */
    boolean hasFrame() {
        long header = Words.getAcquire(file, frame());
        return header != EMPTY && !Frame.isOfLap(header, (int) (head >>> lapShift) - 1);
    }

    long first() {
        return Words.get(file, frame() + Frame.FIRST);
    }

    long second() {
        return Words.get(file, frame() + Frame.SECOND);
    }

    /** Where in the file the payload starts. */
    long payload() {
        return frame() + Frame.PAYLOAD;
    }

    void consume(long header) {
        head += Frame.kind(header) == Frame.PADDING ? untilWrap() : Frame.size(Frame.length(header));
        if (head >= nextCredit) {
            returnCredit();
        }
    }

    private void returnCredit() {
        nextCredit = head + capacity / 4;
        Words.setRelease(file, consumedAt, head);
        doorbell.ringIfAsleep();
    }

    private long frame() {
        return start + (head & (capacity - 1));
    }

    private int untilWrap() {
        return capacity - ((int) head & (capacity - 1));
    }
}
