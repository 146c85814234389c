package dev.weft.shm;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Pool;
import dev.weft.engine.Slab;
import dev.weft.spi.Buffers;
import dev.weft.spi.SharedBlocks;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The sender's side of large messages. Once one is accepted, each piece goes as a reference that the receiver pulls
 * from, or else as data frames, and an end frame says whether the buffer outlived the copying.
 */
final class BulkSender {
    private static final int LEAST_REFERENCED = 4096;

    private enum Step {
        UNUSED,
        ANNOUNCED,
        WRITING,
        REFERENCED
    }

    private static final class Outgoing {
        final int id;
        Step step = Step.UNUSED;
        long receiverId;
        boolean byReference;

        @Nullable
        Outbound message;

        @Nullable
        FabricException failure;

        Outgoing(int id) {
            this.id = id;
        }

        Outbound message() {
            return requireNonNull(message);
        }
    }

    private final Slab file;
    private final Doorbell doorbell;
    private final SharedBlocks blocks;
    private final AtomicInteger bulkSends;
    private final RingWriter frames;
    private final LineCopy lineCopy;
    private final RingReader replies;
    private final CopyShare share;
    private final Pusher pusher;
    private final Requester requester;
    private final Pool<Outgoing> pool = new Pool<>(Outgoing::new);
    private final ArrayDeque<Outgoing> writing = new ArrayDeque<>();

    BulkSender(Station station, Slab file, Doorbell doorbell, LineCopy lineCopy, Requester requester) {
        this.requester = requester;
        this.file = file;
        this.doorbell = doorbell;
        blocks = station.blocks();
        bulkSends = station.bulkSends();
        frames = new RingWriter(file, PairFile.BULK, doorbell);
        this.lineCopy = lineCopy;
        replies = new RingReader(file, PairFile.REPLIES, doorbell);
        share = new CopyShare(file);
        pusher = new Pusher(station, file);
    }

    /** Takes a message that is being announced, and returns its id. */
    int enroll(Outbound message) {
        Outgoing outgoing = pool.take();
        outgoing.message = message;
        outgoing.step = Step.ANNOUNCED;
        outgoing.byReference = true;
        bulkSends.incrementAndGet();
        return outgoing.id;
    }

    boolean isBusy() {
        return pool.inUse() > 0;
    }

    int progress() {
        if (!isBusy()) {
            return 0;
        }
        int work = 0;
        if (share.take()) {
            help();
            work++;
        }
        for (long header; (header = replies.peek()) != RingReader.EMPTY; work++) {
            onReply(header);
            replies.consume(header);
        }
        for (int budget = PairFile.BULK.capacity(); budget > 0 && !writing.isEmpty(); work++) {
            int written = write(writing.getFirst());
            if (written == 0) {
                break;
            }
            budget -= written;
        }
        return work;
    }

    void tick() {
        pusher.tick();
    }

    void close(FabricException cause) {
        writing.clear();
        for (int id = 0; id < pool.size(); id++) {
            Outgoing outgoing = pool.get(id);
            if (outgoing.step != Step.UNUSED) {
                outgoing.failure = cause;
                finish(outgoing);
            }
        }
        pusher.close();
    }

    private void help() {
        boolean copied = false;
        try {
            copied = pusher.push(share, expect(share.id(), Step.REFERENCED).message());
        } finally {
            share.leave(copied);
            doorbell.ringIfAsleep(file);
        }
    }

    private void onReply(long header) {
        Outgoing outgoing;
        if (Frame.kind(header) == Frame.ACCEPT) {
            outgoing = expect(replies.first(), Step.ANNOUNCED);
            outgoing.receiverId = replies.second();
        } else if (Frame.kind(header) == Frame.PULLED) {
            outgoing = expect(replies.first(), Step.REFERENCED);
            onPulled(outgoing, replies.second());
        } else {
            throw Frame.unexpected(header);
        }
        outgoing.step = Step.WRITING;
        writing.add(outgoing);
    }

    private void onPulled(Outgoing outgoing, long count) {
        Outbound message = outgoing.message();
        if (count < 0 || count > message.contiguous()) {
            throw Frame.violation("it claims to have copied " + count + " of " + message.contiguous() + " bytes");
        }
        outgoing.failure = message.closedBuffer();
        outgoing.byReference = count > 0;
        message.advance(count);
    }

    private Outgoing expect(long id, Step step) {
        Outgoing outgoing = pool.find(id);
        if (outgoing == null || outgoing.step != step) {
            throw Frame.violation("it names message " + id + " out of turn");
        }
        return outgoing;
    }

    /** Writes a message's next frame, and returns about how much of the ring that took; 0 if there was no room. */
    private int write(Outgoing outgoing) {
        Outbound message = outgoing.message();
        if (outgoing.failure != null || message.remaining() == 0) {
            if (!frames.offer(Frame.END, outgoing.receiverId, outgoing.failure == null ? 1 : 0)) {
                return 0;
            }
            finish(writing.removeFirst());
            return Frame.LINE;
        }
        MemorySegment buffer = Buffers.asNative(message.buffer());
        return buffer != null && outgoing.byReference && message.contiguous() >= LEAST_REFERENCED
                ? writeReference(outgoing, buffer)
                : writeData(outgoing);
    }

    private int writeReference(Outgoing outgoing, MemorySegment buffer) {
        int payload = frames.claim(Location.LENGTH);
        if (payload == RingWriter.FULL) {
            return 0;
        }
        Outbound message = outgoing.message();
        Location.write(file, payload, buffer, message.offset(), blocks.find(buffer));
        frames.publish(Frame.REFERENCE, 0, outgoing.receiverId, message.contiguous(), Location.LENGTH);
        outgoing.step = Step.REFERENCED;
        writing.removeFirst();
        return Frame.LINE;
    }

    private int writeData(Outgoing outgoing) {
        int length = (int) Math.min(outgoing.message().contiguous(), Frame.LONGEST_PAYLOAD);
        int payload = frames.claim(length);
        if (payload == RingWriter.FULL) {
            return 0;
        }
        try {
            outgoing.message().read(lineCopy, payload, length);
            frames.publish(Frame.DATA, 0, outgoing.receiverId, 0, length);
        } catch (FabricException badBuffer) {
            outgoing.failure = badBuffer;
        }
        return Frame.size(length);
    }

    private void finish(Outgoing outgoing) {
        Outbound message = outgoing.message();
        FabricException failure = outgoing.failure;
        outgoing.message = null;
        outgoing.failure = null;
        outgoing.step = Step.UNUSED;
        pool.give(outgoing.id);
        bulkSends.decrementAndGet();
        if (failure == null) {
            requester.sent(message);
        } else {
            message.fail(failure);
        }
    }
}
