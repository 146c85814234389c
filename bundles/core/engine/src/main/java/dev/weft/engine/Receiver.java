package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Limits;
import dev.weft.spi.CompletionSink;
import java.util.List;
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
    private boolean refused;

    Receiver(Peers peers, CompletionSink completions, Limits limits) {
        this.peers = peers;
        this.completions = completions;
        posted = new PostedReceives(limits.receives(), id -> new Receive(id, this));
        held = new HeldMessages(limits.unexpectedBytes());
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
        return Posting.WAITING;
    }

    /** Whether a message has been refused since the last call. */
    boolean takeRefusal() {
        if (!refused) {
            return false;
        }
        refused = false;
        return true;
    }

    boolean cancel(long context) {
        List<Receive> found = posted.waiting(receive -> receive.context == context);
        if (!found.isEmpty()) {
            abandon(found.getFirst(), null, new FabricException(ErrorCode.CANCELLED, "the receive was cancelled"));
        }
        return !found.isEmpty();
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
            return fill(place(receive, source, flags, tag, data, length), bytes, offset);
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
        announcement.fetch(receive.matched(source, flags, tag, data, length));
        return true;
    }

    @Override
    public void lost(Peer peer, FabricException cause) {
        peer.route = null;

        posted.waiting(receive -> receive.sourceKey == peer.key).forEach(receive -> abandon(receive, peer, cause));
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

    private static boolean fill(@Nullable Inbound message, Slab bytes, int offset) {
        if (message != null) {
            message.write(bytes.segment(), offset, message.length());
            message.complete();
        }
        return message != null;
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
