package dev.weft.libfabric;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.EndpointContext;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The receiving half of an endpoint. The library matches, and each message is copied out of staging as it completes. */
final class Receives {
    private static final int PROBING = Flags.PEEK | Flags.CLAIM | Flags.DISCARD;
    private static final long REPORTED = CompletionSink.ECHOED | Flags.TAGGED | PROBING;
    private static final int LONGEST_DATAGRAM = 64 << 10;

    private final Port port;
    private final Posts posts;
    private final Directory directory;
    private final CompletionSink completions;
    private final int prefix;
    private final int most;
    private final long messageSize;

    /** The library cuts a datagram short without a word, and some providers hang on a buffer of no bytes. */
    private final long leastRoom;

    private final long refusedFlags;

    private final Map<Long, Work> claims = new HashMap<>();
    private int outstanding;
    private long turns;
    private @Nullable FabricException closure;

    Receives(EndpointContext context, Port port, Directory directory) {
        this.port = port;
        this.directory = directory;
        posts = new Posts(port);
        completions = context.receives();
        prefix = port.info.prefix();
        most = context.offer().limits().receives();
        messageSize = port.info.messageSize();
        leastRoom = port.info.type() == Fi.EP_DGRAM
                ? Math.min(messageSize, LONGEST_DATAGRAM)
                : Work.KEPT - Math.min(prefix, Work.KEPT / 2);
        refusedFlags = context.offer().keeps(Guarantee.PEEKS) ? 0 : PROBING;
    }

    /** Takes the library's number for the source. */
    boolean post(
            Object buffer, long offset, long length, long source, long tag, long ignore, long flags, long context) {
        if ((flags & refusedFlags) != 0) {
            throw new UnsupportedOperationException("libfabric's " + port.info.provider() + " has no sound peeks");
        } else if (closure != null) {
            report(context, flags, source, closure);
            return true;
        } else if (outstanding >= most) {
            return false;
        }
        boolean claimed = (flags & (Flags.PEEK | Flags.CLAIM)) == Flags.CLAIM;
        Work work = claimed ? claimedBy(context) : port.works.take();
        long room =
                (flags & (Flags.PEEK | Flags.DISCARD)) != 0 ? 0 : Math.min(Math.max(length, leastRoom), messageSize);
        work.buffer = buffer;
        work.offset = offset;
        work.length = length;
        work.room = prefix + room;
        work.flags = flags;
        work.context = context;
        work.source = claimed ? work.source : source;
        work.turn = turns++;
        FabricException failure;
        try {
            if (room > length || !work.useInPlace(buffer, offset, room)) {
                work.stage(prefix + room);
            }
            long result = (flags & PROBING) == 0
                    ? posts.receive(work, prefix + room, source, tag, ignore)
                    : posts.probe(work, prefix + room, source, tag, ignore);
            if (result == 0) {
                work.state = Work.State.RECEIVING;
                outstanding++;
                if (claimed) {
                    claims.remove(context);
                }
                return true;
            }
            failure = result == -Fi.EAGAIN ? null : port.library.failure((int) result, "the receive failed");
        } catch (FabricException e) {
            failure = e;
        }
        if (!claimed) {
            port.works.give(work);
        }
        if (failure != null) {
            report(context, flags, source, failure);
        }
        return failure != null;
    }

    /** Asks the library to cancel the oldest receive with this context, and returns that. */
    @Nullable
    Work cancel(long context) {
        Work oldest = null;
        for (int id = 0; id < port.works.size(); id++) {
            Work work = port.works.get(id);
            if (work.state == Work.State.RECEIVING
                    && work.context == context
                    && work.cancellation == null
                    && (oldest == null || work.turn < oldest.turn)) {
                oldest = work;
            }
        }
        if (oldest != null) {
            cancel(oldest, new FabricException(ErrorCode.CANCELLED, "the receive was cancelled"));
        }
        return oldest == null || oldest.cancellation == null ? null : oldest;
    }

    /** Ends the receives that name a peer, unless a message has matched them. */
    void lost(long source, FabricException cause) {
        port.works.in(Work.State.RECEIVING).stream()
                .filter(work -> source != Directory.ANY && work.source == source && work.cancellation == null)
                .forEach(work -> cancel(work, cause));
    }

    /** @param length of the whole message, with its prefix */
    void completed(Work work, long nativeFlags, long length, long tag, long data, long source) {
        long posted = work.flags;
        long context = work.context;
        boolean hasData = (nativeFlags & Fi.REMOTE_CQ_DATA) != 0;
        long flags = (posted & REPORTED) | Flags.RECEIVE | (hasData ? Flags.DATA : 0);
        long usedTag = (posted & Flags.TAGGED) != 0 ? tag : 0;
        long from = source == Directory.ANY ? work.source : source;
        long sent = Math.max(0, length - prefix);
        boolean takes = (posted & (Flags.PEEK | Flags.DISCARD)) == 0;
        long taken = takes ? Math.min(sent, work.length) : 0;
        FabricException failure = work.empty(prefix, requireNonNull(work.buffer), work.offset, taken);
        outstanding--;
        if ((posted & PROBING) == (Flags.PEEK | Flags.CLAIM)) {
            work.state = Work.State.CLAIMED;
            work.source = from;
            claims.put(context, work);
        } else {
            port.works.give(work);
        }
        if (failure == null && taken == sent) {
            completions.add(context, flags, taken, usedTag, hasData ? data : 0, directory.numberOf(from));
            return;
        }
        Overflow overflow = port.domain.overflow;
        if (takes && overflow != null) {
            overflow.clear();
        }
        if (failure == null && takes) {
            failure = new FabricException(
                    ErrorCode.TRUNCATED, "a message of " + sent + " bytes was cut to its buffer of " + taken);
        }
        completions.add(
                context, flags, taken, usedTag, hasData ? data : 0, directory.numberOf(from), 0, sent, null, failure);
    }

    void failed(Work work, int error) {
        FabricException cause = error == Fi.ECANCELED && work.cancellation != null
                ? work.cancellation
                : port.library.failure(error, "the receive failed");
        long context = work.context;
        long flags = work.flags;
        long source = work.source;
        outstanding--;
        port.works.give(work);
        report(context, flags, source, cause);
    }

    /** A peer's write with data. */
    void written(long length, long data, long source) {
        completions.add(0, Flags.REMOTE_WRITE | Flags.DATA, length, 0, data, directory.numberOf(source));
    }

    void report(long context, long flags, long source, FabricException failure) {
        completions.add(
                context, (flags & REPORTED) | Flags.RECEIVE, 0, 0, 0, directory.numberOf(source), 0, 0, null, failure);
    }

    boolean isIdle() {
        return outstanding == 0 && claims.isEmpty();
    }

    /** Fails every receive, and those to come. The port is closed already. */
    void close(FabricException cause) {
        closure = cause;
        outstanding = 0;
        claims.clear();
        for (Work work : port.works.in(Work.State.RECEIVING)) {
            work.state = Work.State.ORPHANED;
            work.buffer = null;
            report(work.context, work.flags, work.source, cause);
        }
    }

    private void cancel(Work work, FabricException cause) {
        work.cancellation = posts.cancel(work) == 0 ? cause : null;
    }

    private Work claimedBy(long context) {
        Work work = claims.get(context);
        if (work == null) {
            throw new IllegalArgumentException("no message is claimed with the context " + context);
        }
        return work;
    }
}
