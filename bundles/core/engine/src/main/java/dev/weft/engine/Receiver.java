package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Limits;
import dev.weft.spi.CompletionSink;
import org.jspecify.annotations.Nullable;

/** Brings messages and receives together, whichever comes first, and reports how each receive ended. */
final class Receiver implements Sink {
    enum Posting {
        NO_ROOM,
        WAITING,
        MATCHED
    }

    private final Peers peers;
    private final CompletionSink completions;
    private final PostedReceives posted;
    private final HeldMessages held;
    private final Runnable resume;
    private boolean refused;

    /** @param resume tells the transport that a message that was refused may now be taken */
    Receiver(Peers peers, CompletionSink completions, Limits limits, Runnable resume) {
        this.resume = resume;
        this.peers = peers;
        this.completions = completions;
        posted = new PostedReceives(limits.receives(), id -> new Receive(id, this));
        held = new HeldMessages(limits.unexpectedBytes(), this::onRoom);
    }

    Posting post(
            Object buffer, long offset, long length, long sourceKey, long tag, long ignore, int flags, long context) {
        Receive receive = posted.allocate();
        if (receive == null) {
            return Posting.NO_ROOM;
        }
        receive.prepare(buffer, offset, length, sourceKey, tag, ignore, flags, context);
        if (!held.isEmpty() && held.feed(receive)) {
            return Posting.MATCHED;
        }
        posted.add(receive);
        onRoom();
        return Posting.WAITING;
    }

    boolean cancel(long context) {
        Receive found = posted.withContext(context);
        if (found != null) {
            abandon(found, null, new FabricException(ErrorCode.CANCELLED, "the receive was cancelled"));
        }
        return found != null;
    }

    boolean isIdle() {
        return held.isEmpty() && posted.isUnused();
    }

    void close(FabricException cause) {
        posted.waiting(_ -> true).forEach(receive -> abandon(receive, null, cause));
    }

    @Override
    public Peer peer(Address address) {
        return peers.at(address);
    }

    @Override
    public boolean deliver(Peer source, int flags, long tag, long data, Slab bytes, int offset, int length) {
        Receive receive = posted.take(source, flags, tag);
        if (receive == null || source.number == AddressVector.UNKNOWN || !receive.tryFill(bytes, offset, length)) {
            Inbound message = place(receive, source, flags, tag, data, length);
            if (message != null) {
                message.completeFrom(bytes, offset);
            }
            return message != null;
        }
        completions.add(receive.context, flags | Flags.RECEIVE, length, tag, data, source.number);
        posted.release(receive);
        return true;
    }

    @Override
    public @Nullable Inbound begin(Peer source, int flags, long tag, long data, long length) {
        return place(posted.take(source, flags, tag), source, flags, tag, data, length);
    }

    @Override
    public boolean announce(Peer source, int flags, long tag, long data, long length, Announcement announcement) {
        Receive receive = posted.take(source, flags, tag);
        if (receive == null) {
            return hold(source, flags, tag, data, length, announcement) != null;
        }
        receive.matched(source, flags, tag, data, length).fetch(announcement);
        return true;
    }

    @Override
    public void lost(Peer peer, FabricException cause) {
        peer.route = null;

        posted.directedAt(peer).forEach(receive -> abandon(receive, peer, cause));
    }

    /** Ends a receive. */
    void report(
            Receive receive,
            @Nullable Peer source,
            int flags,
            long length,
            long tag,
            long data,
            long messageLength,
            @Nullable FabricException error) {
        long number = source == null ? AddressVector.UNKNOWN : peers.numberOf(source);
        completions.add(receive.context, flags | Flags.RECEIVE, length, tag, data, number);
        if (error != null || number == AddressVector.UNKNOWN) {
            Address stranger = source != null && number == AddressVector.UNKNOWN ? source.address() : null;
            completions.annotate(messageLength, stranger, error);
        }
        posted.release(receive);
    }

    private void onRoom() {
        if (refused) {
            refused = false;
            resume.run();
        }
    }

    private @Nullable Inbound place(@Nullable Receive match, Peer source, int flags, long tag, long data, long length) {
        return match != null
                ? match.matched(source, flags, tag, data, length)
                : hold(source, flags, tag, data, length, null);
    }

    private @Nullable Inbound hold(
            Peer source, int flags, long tag, long data, long length, @Nullable Announcement announcement) {
        Inbound message = held.add(source, flags, tag, data, length, announcement);
        refused |= message == null;
        return message;
    }

    private void abandon(Receive receive, @Nullable Peer source, FabricException cause) {
        posted.remove(receive);
        report(receive, source, receive.kind, 0, receive.tag, 0, 0, cause);
    }
}
