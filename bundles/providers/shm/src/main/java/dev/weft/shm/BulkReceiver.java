package dev.weft.shm;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Announcement;
import dev.weft.engine.Inbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Pool;
import dev.weft.engine.Slab;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The receiver's side of large messages; {@link BulkSender} tells the steps. */
final class BulkReceiver {
    private static final int BATCH = 8;

    private final class Incoming implements Announcement {
        final int id;
        long senderId;

        @Nullable
        Inbound target;

        /** The kind of reply that waits for room, or 0. */
        int reply;

        /** Bytes that were pulled, and that count once the sender's next frame confirms them. */
        long unconfirmed;

        Incoming(int id) {
            this.id = id;
        }

        @Override
        public void fetch(Inbound target) {
            if (closure != null) {
                pool.give(id);
                target.fail(closure);
                return;
            }
            this.target = target;
            unconfirmed = 0;
            fetching++;
            reply = Frame.ACCEPT;
            replying.add(this);
            onBusy.run();
            station.scheduler().requestProgress();
        }
    }

    private final Station station;
    private final Slab file;
    private final RingReader frames;
    private final RingWriter replies;
    private final Puller puller;
    private final Runnable onBusy;
    private final Pool<Incoming> pool = new Pool<>(Incoming::new);
    private final ArrayDeque<Incoming> replying = new ArrayDeque<>();
    private int fetching;
    private @Nullable FabricException closure;

    /** @param onBusy told when a receive has matched, after which this must be polled */
    BulkReceiver(Station station, Slab file, Doorbell doorbell, Runnable onBusy) {
        this.station = station;
        this.file = file;
        this.onBusy = onBusy;
        frames = new RingReader(file, PairFile.BULK, doorbell);
        replies = new RingWriter(file, PairFile.REPLIES, doorbell);
        puller = new Puller(station, file);
    }

    /** Offers an announced message to the sink, and returns whether it was taken. */
    boolean announce(Peer source, int flags, long tag, long data, long length, long senderId) {
        Incoming incoming = pool.take();
        incoming.senderId = senderId;
        boolean taken = station.sink().announce(source, flags, tag, data, length, incoming);
        if (!taken) {
            pool.give(incoming.id);
        }
        return taken;
    }

    boolean isBusy() {
        return fetching > 0;
    }

    /** Whether the sender has written some of a message that has not been read yet. */
    boolean hasFrames() {
        return isBusy() && frames.glance() != RingReader.EMPTY;
    }

    int progress() {
        int work = writeReplies();
        for (long header; work < BATCH && (header = frames.peek()) != RingReader.EMPTY; work++) {
            if (!onFrame(header)) {
                return puller.isStepping() ? work + 1 : work;
            }
            frames.consume(header);
            if (!replying.isEmpty()) {
                return work + 1 + writeReplies();
            }
        }
        return work;
    }

    void tick() {
        puller.tick();
    }

    void close(FabricException cause) {
        closure = cause;
        puller.close();
        replying.clear();
        for (int id = 0; id < pool.size(); id++) {
            if (pool.get(id).target != null) {
                release(pool.get(id)).fail(cause);
            }
        }
    }

    private int writeReplies() {
        int written = 0;
        while (!replying.isEmpty()) {
            Incoming incoming = replying.getFirst();
            long value = incoming.reply == Frame.ACCEPT ? incoming.id : incoming.unconfirmed;
            if (!replies.offer(incoming.reply, incoming.senderId, value)) {
                break;
            }
            replying.removeFirst().reply = 0;
            written++;
        }
        return written;
    }

    /** Returns whether the frame is done with. */
    private boolean onFrame(long header) {
        if (Frame.kind(header) == Frame.PADDING) {
            return true;
        }
        Incoming incoming = pool.find(frames.first());
        Inbound target = incoming == null ? null : incoming.target;
        if (incoming == null || target == null || incoming.reply != 0) {
            throw Frame.unexpected(header);
        }
        if (Frame.kind(header) == Frame.END && frames.second() == 0) {
            String reason = "the sender's buffer became unusable before the message was copied";
            release(incoming).fail(new FabricException(ErrorCode.BAD_BUFFER, reason));
            return true;
        }
        if (incoming.unconfirmed > 0) {
            target.advance(incoming.unconfirmed);
            incoming.unconfirmed = 0;
        }
        if (Frame.kind(header) == Frame.REFERENCE && Frame.length(header) == Location.LENGTH) {
            return pull(incoming, target, header);
        } else if (Frame.kind(header) == Frame.DATA && Frame.length(header) <= target.remaining()) {
            target.write(file.segment(), frames.payload(header), Frame.length(header));
        } else if (Frame.kind(header) == Frame.END && target.remaining() == 0) {
            release(incoming).complete();
        } else {
            throw Frame.unexpected(header);
        }
        return true;
    }

    private boolean pull(Incoming incoming, Inbound target, long header) {
        long pulled = puller.isUnderWay() ? puller.resume(target) : startPull(incoming, target, header);
        if (pulled == Puller.WAITING) {
            return false;
        }
        incoming.unconfirmed = pulled;
        incoming.reply = Frame.PULLED;
        replying.add(incoming);
        return true;
    }

    private long startPull(Incoming incoming, Inbound target, long header) {
        long length = frames.second();
        if (length <= 0 || length > target.remaining()) {
            throw Frame.violation("it offers " + length + " bytes of a message that lacks " + target.remaining());
        }
        puller.source().read(file, frames.payload(header));
        return puller.pull(incoming.senderId, length, target);
    }

    private Inbound release(Incoming incoming) {
        Inbound target = requireNonNull(incoming.target);
        incoming.target = null;
        fetching--;
        pool.give(incoming.id);
        return target;
    }
}
