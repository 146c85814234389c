package dev.weft.engine;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The unexpected messages: those that no receive has matched yet, within a bound for each peer and one for all. */
final class HeldMessages {
    /** What a message costs apart from its chunks, so that empty ones are bounded too. */
    private static final int OVERHEAD = 384;

    /** What its source costs, which for a stranger's datagram nothing else keeps alive. It counts in the total only. */
    private static final int PEER_OVERHEAD = 768;

    private final long peerBound;
    private final long totalBound;
    private final ArrayDeque<byte[]> spareChunks = new ArrayDeque<>();
    private final Pool<HeldMessage> pool = new Pool<>(id -> new HeldMessage(id, this, spareChunks));
    private final HashedQueues byArrival = new HashedQueues();
    private final HashedQueues byTag = new HashedQueues();
    private final HashedQueues bySourceAndTag = new HashedQueues();
    private final Runnable onRoom;
    private long totalBytes;

    HeldMessages(long peerBound, Runnable onRoom) {
        this.onRoom = onRoom;
        this.peerBound = Math.min(peerBound, Long.MAX_VALUE - Sink.OVERDRAFT);
        totalBound = Math.max(peerBound, Runtime.getRuntime().maxMemory() / 4);
    }

    boolean isEmpty() {
        return totalBytes == 0;
    }

    /** Makes a place for a message, or returns null if that would pass a bound. */
    @Nullable
    HeldMessage add(Peer source, int flags, long tag, long data, long length, @Nullable Announcement announcement) {
        long overdraft = source.fetches > 0 ? Sink.OVERDRAFT : 0;
        long room = Math.min(peerBound - source.heldBytes, totalBound - totalBytes) + overdraft - OVERHEAD;
        long stored = announcement == null ? length : 0;
        if (stored > room || HeldMessage.chunkBytes(stored) > room) {
            return null;
        }
        HeldMessage message = pool.take();
        message.begin(source, flags, tag, data, length, announcement);
        message.charge = OVERHEAD + HeldMessage.chunkBytes(stored);
        totalBytes += source.heldBytes == 0 ? PEER_OVERHEAD : 0;
        source.heldBytes += message.charge;
        totalBytes += message.charge;
        byArrival.add(message.id, HashedQueues.ONE_QUEUE);
        byTag.add(message.id, HashedQueues.hash(Peer.ANY_KEY, flags, tag));
        bySourceAndTag.add(message.id, HashedQueues.hash(source.key, flags, tag));
        return message;
    }

    @Nullable
    HeldMessage oldestFor(Receive receive) {
        boolean exact = receive.ignore == 0;
        HashedQueues queues = !exact ? byArrival : receive.sourceKey == Peer.ANY_KEY ? byTag : bySourceAndTag;
        int hash =
                exact ? HashedQueues.hash(receive.sourceKey, (int) receive.flags, receive.tag) : HashedQueues.ONE_QUEUE;
        for (int id = queues.first(hash); id != HashedQueues.END; id = queues.next(id)) {
            HeldMessage message = pool.get(id);
            if (message.suits(receive)) {
                return message;
            }
        }
        return null;
    }

    /** Makes a message invisible to later receives. */
    void withdraw(HeldMessage message) {
        byArrival.remove(message.id);
        byTag.remove(message.id);
        bySourceAndTag.remove(message.id);
    }

    void refund(HeldMessage message, Peer source) {
        source.heldBytes -= message.charge;
        totalBytes -= message.charge + (source.heldBytes == 0 ? PEER_OVERHEAD : 0);
        pool.give(message.id);
        onRoom.run();
    }
}
