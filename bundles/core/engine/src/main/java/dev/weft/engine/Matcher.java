package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Limits;
import dev.weft.spi.AddressTable;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.Incident;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Brings messages and receives together, whichever comes first, and reports how each receive ended. */
final class Matcher {
    enum Posting {
        NO_ROOM,
        WAITING,
        MATCHED
    }

    private static final int PROBING = Flags.PEEK | Flags.CLAIM;

    /** The flags of a post that its completion gives back. */
    private static final long ECHOED = CompletionSink.ECHOED | Flags.PEEK;

    final PostedReceives posted;
    final CompletionSink completions;

    /** Of the receive that is being reported, for {@link Numbering}. */
    long reportedNumber;

    @Nullable
    Address reportedStranger;

    private final AddressTable addresses;
    private final HeldMessages held;
    private final Backlog backlog;
    private final long leastSpace;
    private final Map<Long, HeldMessage> claimed = new HashMap<>();

    /** Forgotten when the transports resume, since they then offer those messages again. */
    private final List<Refusal> refusals = new ArrayList<>();

    /** Each tells a transport that a message that was refused may now be taken. */
    private final List<Runnable> feeders = new CopyOnWriteArrayList<>();

    /** A message was refused, or nothing more can come. Either way a post has more to do. */
    private boolean disturbed;

    private @Nullable FabricException exhausted;

    /** Made once, since programs peek in a loop. */
    private @Nullable FabricException noMessage;

    Matcher(EndpointContext context) {
        Limits limits = context.offer().limits();
        addresses = context.addresses();
        completions = context.receives();
        leastSpace = Math.max(1, context.leastMultiReceiveSpace());
        posted = new PostedReceives(limits.receives(), id -> new Receive(id, this));
        held = new HeldMessages(limits.unexpectedBytes(), this::onRoom);
        backlog = new Backlog(context.scheduler(), completions, () -> feeders.forEach(Runnable::run));
    }

    static long reportedFlags(Receive receive, int messageFlags) {
        return messageFlags | Flags.RECEIVE | (receive.flags & ECHOED);
    }

    List<Runnable> feeders() {
        return feeders;
    }

    Posting post(
            Object buffer, long offset, long length, long sourceKey, long tag, long ignore, long flags, long context) {
        Receive receive = posted.allocate();
        if (receive == null) {
            return Posting.NO_ROOM;
        }
        receive.prepare(buffer, offset, length, sourceKey, tag, ignore, flags, context);
        if ((flags & (PROBING | Flags.MULTI_RECEIVE)) != 0) {
            return postUnusual(receive);
        }
        HeldMessage message = held.isEmpty() ? null : held.oldestFor(receive);
        if (message != null) {
            held.withdraw(message);
            message.handTo(receive);
            return Posting.MATCHED;
        }
        return await(receive);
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

    /** Ends the receives that wait, and from now on each that no held message matches. */
    void exhaust(FabricException cause) {
        exhausted = cause;
        backlog.close();
        refusals.clear();
        disturbed = true;
        posted.waiting(_ -> true).forEach(receive -> abandon(receive, null, cause));
    }

    void lost(Peer peer, FabricException cause) {
        refusals.remove(peer.refusal);
        posted.directedAt(peer).forEach(receive -> abandon(receive, peer, cause));
    }

    /** The place for a message that {@link PostedReceives#take} has matched, or for one to be held if it has not. */
    @Nullable
    Inbound place(@Nullable Receive match, Peer source, int flags, long tag, long data, long length) {
        if (match == null) {
            return hold(source, flags, tag, data, length, null);
        }
        return mustWait(match)
                ? null
                : share(match, length).matched(source, ++source.arrived, flags, tag, data, length);
    }

    boolean announce(Peer source, int flags, long tag, long data, long length, Announcement announcement) {
        Receive match = posted.take(source, flags, tag);
        if (match == null) {
            return hold(source, flags, tag, data, length, announcement) != null;
        } else if (mustWait(match)) {
            return false;
        }
        share(match, length)
                .matched(source, ++source.arrived, flags, tag, data, length)
                .fetch(announcement);
        return true;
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
        long number = source == null ? AddressVector.UNKNOWN : numberOf(source);
        Address stranger = source != null && number == AddressVector.UNKNOWN ? source.address() : null;
        MultiReceive whole = receive.whole;
        int last = whole != null && whole.partEnded() ? Flags.MULTI_RECEIVE : 0;
        long offset = whole == null ? 0 : whole.offsetOf(receive);
        reportedNumber = receive.number;
        reportedStranger = stranger;
        receive.number = 0;
        completions.add(
                receive.context,
                reportedFlags(receive, flags) | last,
                length,
                tag,
                data,
                number,
                offset,
                messageLength,
                stranger,
                error);
        receive.whole = null;
        posted.release(receive);
    }

    private Posting await(Receive receive) {
        posted.add(receive);
        if (disturbed) {
            onRoom();
            if (exhausted != null) {
                exhaust(exhausted);
            }
        }
        return Posting.WAITING;
    }

    private Posting postUnusual(Receive receive) {
        if ((receive.flags & Flags.PEEK) != 0) {
            peek(receive);
        } else if ((receive.flags & Flags.CLAIM) != 0) {
            takeClaimed(receive);
        } else {
            return postMulti(receive);
        }
        return Posting.MATCHED;
    }

    private Posting postMulti(Receive receive) {
        receive.whole = new MultiReceive(receive, leastSpace);
        for (HeldMessage message; (message = held.oldestFor(receive)) != null; ) {
            held.withdraw(message);
            Receive part = share(receive, message.length());
            message.handTo(part);
            if (part.equals(receive)) {
                return Posting.MATCHED;
            }
        }
        return await(receive);
    }

    /** One post of a multi-receive buffer has reserved no room in the queue for its many completions. */
    private boolean mustWait(Receive match) {
        boolean full = match.whole != null && !completions.hasRoom();
        if (full) {
            backlog.await();
        }
        return full;
    }

    /** The receive itself or, of a multi-receive buffer that stays posted, the part for a message of this length. */
    private Receive share(Receive match, long length) {
        MultiReceive whole = match.whole;
        if (whole == null) {
            return match;
        }
        if (!whole.isFilledBy(length)) {
            return whole.cut(posted.borrow(), length);
        }
        if (match.order != 0) {
            posted.remove(match);
        }
        return whole.rest();
    }

    private void peek(Receive receive) {
        HeldMessage message = held.oldestFor(receive);
        Refusal refusal =
                message == null && (receive.flags & (Flags.CLAIM | Flags.DISCARD)) == 0 ? refusalFor(receive) : null;
        if (refusal != null) {
            refusal.describeTo(receive, this);
        } else if (message == null) {
            noMessage = noMessage != null ? noMessage : new FabricException(ErrorCode.NO_MESSAGE, "no message matches");
            report(receive, null, Flags.TAGGED, 0, receive.tag, 0, 0, noMessage);
        } else if ((receive.flags & Flags.DISCARD) != 0) {
            held.withdraw(message);
            message.handTo(receive);
        } else {
            if ((receive.flags & Flags.CLAIM) != 0) {
                check(!claimed.containsKey(receive.context), receive, "has claimed a message already");
                held.withdraw(message);
                claimed.put(receive.context, message.claim());
            }
            message.describeTo(receive, this);
        }
    }

    private @Nullable Refusal refusalFor(Receive peek) {
        for (int i = 0; i < refusals.size(); i++) {
            if (refusals.get(i).suits(peek)) {
                return refusals.get(i);
            }
        }
        return null;
    }

    private void takeClaimed(Receive receive) {
        HeldMessage message = claimed.remove(receive.context);
        check(message != null, receive, "has claimed no message");
        requireNonNull(message).handTo(receive);
    }

    private void check(boolean holds, Receive receive, String complaint) {
        if (!holds) {
            posted.release(receive);
            throw new IllegalArgumentException("the context " + receive.context + " " + complaint);
        }
    }

    /** The program may have given the peer a number since it first wrote. */
    private long numberOf(Peer peer) {
        if (peer.number == AddressVector.UNKNOWN) {
            peer.number = addresses.numberOf(peer.address());
        }
        return peer.number;
    }

    private void onRoom() {
        if (disturbed && exhausted == null) {
            disturbed = false;
            refusals.clear();
            feeders.forEach(Runnable::run);
        }
    }

    private @Nullable Inbound hold(
            Peer source, int flags, long tag, long data, long length, @Nullable Announcement announcement) {
        Inbound message = held.add(source, flags, tag, data, length, announcement);
        if (message == null) {
            disturbed = true;
            completions.notice(Incident.HELD_BACK, source.number, length);
        }
        if (source.refusal != null) {
            refusals.remove(source.refusal);
        }
        if (message == null && (flags & Flags.TAGGED) != 0) {
            source.refusal = source.refusal == null ? new Refusal(source) : source.refusal;
            refusals.add(source.refusal.of(flags, tag, data, length));
        }
        return message;
    }

    private void abandon(Receive receive, @Nullable Peer source, FabricException cause) {
        posted.remove(receive);
        Receive ended = receive.whole == null ? receive : receive.whole.rest();
        report(ended, source, (int) receive.flags & Flags.TAGGED, 0, receive.tag, 0, 0, cause);
    }
}
