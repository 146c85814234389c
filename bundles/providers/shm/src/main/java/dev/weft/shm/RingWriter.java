package dev.weft.shm;

import dev.weft.api.Flags;
import dev.weft.engine.Slab;

/** The writing end of a ring: claim a frame, fill it, publish it. */
final class RingWriter {
    static final int FULL = -1;

    private final Slab file;
    private final Doorbell doorbell;
    private final int start;
    private final int end;
    private final int consumedAt;

    /** Where in the file the next frame goes. */
    private int frame;

    private long lap;

    /** How far frames may reach by the credit last read. It keeps one line back, so that the next can be cleared. */
    private long limit;

    /** Up to here a line may start with an old payload, which the reader must not take for a header. */
    private long staleUntil;

    /** Below this offset a frame of one line has room, needs no clearing after it, and does not end the lap. */
    private int plainUntil;

    private int prefetched;

    /** While corked, the first frame's header is held back, which hides those behind it too. */
    private boolean corked;

    private int heldAt;
    private long heldHeader;

    RingWriter(Slab file, Ring ring, Doorbell doorbell) {
        this.file = file;
        this.doorbell = doorbell;
        start = ring.start();
        end = ring.end();
        consumedAt = ring.consumedAt();
        frame = start;
        prefetched = start;
    }

    /** Where in the file the payload of the next frame goes, or {@link #FULL}. A claim need not be published. */
    int claim(int payloadLength) {
        int size = Frame.size(payloadLength);
        if (!hasRoomFor(payloadLength)) {
            return FULL;
        }
        int padding = paddingBefore(size);
        long reach = written() + padding + size;
        if (size > Frame.LINE) {
            staleUntil = reach + end - start;
            plainUntil = 0;
        }
        if (padding > 0) {
            commit(Frame.header((int) lap, Frame.PADDING, 0, 0), padding);
        }
        return frame + Frame.payloadAt(payloadLength);
    }

    /** Whether a frame with a payload of this length, or a shorter one, can be claimed. */
    boolean hasRoomFor(int payloadLength) {
        int size = Frame.size(payloadLength);
        long reach = written() + paddingBefore(size) + size;
        return reach <= limit || reach <= readCredit();
    }

    void cork() {
        corked = true;
        plainUntil = 0;
    }

    /** Publishes all the frames since {@link #cork} with one store. */
    void uncork() {
        corked = false;
        if (heldAt != 0) {
            file.setRelease(heldAt, heldHeader);
            heldAt = 0;
            doorbell.ringIfAsleep(file);
        }
    }

    void publish(int kind, int flags, long first, long second, int payloadLength) {
        file.set(frame + Frame.FIRST, first);
        file.set(frame + Frame.SECOND, second);
        commit(Frame.header((int) lap, kind, flags, payloadLength), Frame.size(payloadLength));
        doorbell.ringIfAsleep(file);
    }

    /** Writes a message of one line if nothing about it is unusual, and returns whether it did. */
    boolean offerShort(int flags, long tag, long data, Object payload, long offset, int length) {
        int at = frame;
        Slab memory = file; // one reference, so that the JIT checks it once on each side of the fence
        if (at >= plainUntil || !memory.writeShort(at + Frame.SHORT_PAYLOAD_AT, payload, offset, length)) {
            return false;
        }
        memory.set(at + Frame.FIRST, tag);
        if ((flags & Flags.DATA) != 0) {
            memory.set(at + Frame.SECOND, data);
        }
        frame = at + Frame.LINE;
        memory.setRelease(at, Frame.header((int) lap, Frame.MESSAGE, flags, length));
        doorbell.ringIfAsleep(memory);
        return true;
    }

    /** Claims and publishes a frame that has no payload, and returns whether there was room. */
    boolean offer(int kind, long first, long second) {
        boolean room = claim(0) != FULL;
        if (room) {
            publish(kind, 0, first, second, 0);
        }
        return room;
    }

    /**
     * Starts taking the next frame's cache line from the reader, who polls it, by a store that means nothing. It does so
     * once for each frame.
     */
    void prefetch() {
        if (frame != prefetched) {
            prefetched = frame;
            file.set(frame + Frame.FIRST, 0); // this is at worst the line that the limit keeps back
        }
    }

    private int paddingBefore(int size) {
        return size > end - frame ? end - frame : 0;
    }

    private long written() {
        return lap * (end - start) + frame - start;
    }

    private long readCredit() {
        long consumed = file.getAcquire(consumedAt);
        if (consumed > written() || consumed < written() - (end - start) || consumed % Frame.LINE != 0) {
            throw Frame.violation("it claims to have read " + consumed + " of " + written() + " bytes");
        }
        limit = consumed + end - start - Frame.LINE;
        return limit;
    }

    private void commit(long header, int size) {
        int at = frame;
        frame += size;
        if (frame == end) {
            frame = start;
            lap++;
        }
        boolean stale = written() < staleUntil;
        if (stale && !Frame.isOfLap(file.get(frame), (int) lap - 1)) { // looking is cheap, but a store takes the line
            file.set(frame, 0);
        }
        plainUntil = stale ? 0 : (int) Math.min(end - Frame.LINE, frame + limit - written());
        if (corked && heldAt == 0) {
            heldAt = at;
            heldHeader = header;
        } else {
            file.setRelease(at, header);
        }
    }
}
