package dev.weft.trace;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Incident;
import dev.weft.spi.MessageNumbers;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import org.jspecify.annotations.Nullable;

/**
 * Writes one endpoint's calls and completions into the ring. A post is written once it is known to be accepted, since a
 * refused one is only counted.
 */
final class Recorder implements Tap {
    private static final int LONGEST_REASON = 300;

/** A send up to this long that ends within its call takes about as long as reading the clock would. */
private static final int SHORT = 256;

    private final Site site;
    private final MessageNumbers numbers;
    private final Ring.Desk desk;
    private final Threshold threshold;
    private final Dumper dumper;
    private final PostTimes outstanding = new PostTimes();

    /** The post whose call is under way, or 0. */
    private int postId;

    private boolean postWritten;
    private int postFlags;
    private long postTime;
    private long postPeer;
    private long postLength;
    private long postTag;
    private long postContext;
    private long postDetail;

    Recorder(Site site, Ring ring, Threshold threshold, Dumper dumper) {
        this.site = site;
        this.threshold = threshold;
        this.dumper = dumper;
        numbers = site.messageNumbers();
        desk = ring.open(Source.of(site));
        note(Kind.ATTACHED, 0);
    }

    @Override
    public void sending(
            int id, int flags, Object buffer, long offset, long length, long peer, long tag, long data, long context) {
        begin(id, flags, length, peer, tag, context, numbers.ofSend(peer));
    }

    @Override
    public void receiving(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long source,
            long tag,
            long ignore,
            long context) {
        begin(id, flags, length, source, tag, context, ignore);
    }

    @Override
    public void accessing(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            long data,
            long context) {
        begin(id, flags, length, peer, address, context, 0);
    }

    @Override
    public void updating(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            AtomicOperation operation,
            AtomicType type,
            long context) {
        begin(id, flags | Flags.ATOMIC, length, peer, address, context, Entry.detailOf(operation, type));
    }

    @Override
    public void returned(int id, int flags, boolean accepted) {
        if (!accepted) {
            delay(Kind.REFUSED, postTime, postFlags, postPeer, postLength, postTag, 1);
        } else if (!postWritten) {
            writePost();
            if ((flags & Flags.MULTI_RECEIVE) == 0) {
                outstanding.put(id, postTime);
            }
        }
        postId = 0;
    }

    @Override
    public void completed(
            int id,
            int flags,
            long length,
            long peer,
            long tag,
            long data,
            long context,
            @Nullable FabricException error) {
        long posted;
        if (id == 0 || id != postId) {
            posted = outstanding.take(id);
        } else if (error != null && error.code() == ErrorCode.NO_MESSAGE) {
            postWritten = true;
            delay(Kind.EMPTY_PEEK, postTime, postFlags, postPeer, 0, postTag, 1);
            return;
        } else if (!postWritten && error == null && isUntimed(flags, length)) {
    writePost();
    desk.withRoom().add(Kind.COMPLETION, postTime, Entry.NO_DURATION, id, flags, peer, addressOf(peer), length, tag, context, 0);
    return;
} else {
if (!postWritten) {
                writePost();
            }
            posted = (postFlags & Flags.MULTI_RECEIVE) == 0 ? postTime : PostTimes.UNKNOWN;
        }
        long now = System.nanoTime();
        long took = posted == PostTimes.UNKNOWN ? Entry.NO_DURATION : now - posted;
        boolean received = (flags & Flags.RECEIVE) != 0;
        Address address = received && peer < 0 ? numbers.stranger() : addressOf(peer);
        long number = received ? numbers.ofReceive() : 0;
        Page page = desk.withRoom();
        if (error != null) {
            page.explain(reasonOf(error));
        }
        page.add(
                error == null ? Kind.COMPLETION : Kind.FAILURE,
                now,
                took,
                id,
                flags,
                peer,
                address,
                length,
                tag,
                context,
                number);
        if (threshold.isPassed(took, received, error)) {
            desk.withRoom().add(Kind.SLOW, now, took, id, flags, peer, address, length, tag, context, 0);
            dumper.slow(site.number(), flags, now, took, threshold);
        }
    }

    @Override
    public void noticed(Incident incident, long peer, long amount) {
        boolean isLength = incident == Incident.HELD_BACK;
        delay(Kind.of(incident), System.nanoTime(), 0, peer, isLength ? amount : 0, 0, isLength ? 1 : amount);
    }

    @Override
    public void cancelling(long context) {
        note(Kind.CANCEL, context);
    }

    @Override
    public void closing(FabricException cause) {
        desk.withRoom().explain(reasonOf(cause));
        note(Kind.CLOSING, 0);
    }

    @Override
    public void detached() {
        try {
            note(Kind.DETACHED, 0);
        } finally {
            desk.close();
        }
    }

    private void begin(int id, int flags, long length, long peer, long tag, long context, long detail) {
        postId = id;
        postWritten = false;
        postFlags = flags;
        postPeer = peer;
        postLength = length;
        postTag = tag;
        postContext = context;
        postDetail = detail;
        postTime = System.nanoTime();
    }

    private boolean isUntimed(int flags, long length) {
    return (flags & Flags.SEND) != 0 && length <= SHORT && !threshold.isSet();
}

private void writePost() {
        postWritten = true;
        desk.withRoom()
                .add(
                        Kind.POST,
                        postTime,
                        Entry.NO_DURATION,
                        postId,
                        postFlags,
                        postPeer,
                        addressOf(postPeer),
                        postLength,
                        postTag,
                        postContext,
                        postDetail);
    }

    private void delay(Kind kind, long time, int flags, long peer, long length, long tag, long count) {
        if (!desk.current().repeat(kind, time, flags, peer, count)) {
            desk.withRoom().add(kind, time, 0, 0, flags, peer, addressOf(peer), length, tag, 0, count);
        }
    }

    private void note(Kind kind, long context) {
        desk.withRoom()
                .add(kind, System.nanoTime(), Entry.NO_DURATION, 0, 0, AddressVector.UNKNOWN, null, 0, 0, context, 0);
    }

    /** Looked up at once, since the program may give the number to another peer. */
    private @Nullable Address addressOf(long peer) {
        return peer < 0 ? null : site.addressOf(peer);
    }

    private static String reasonOf(FabricException error) {
        String message = error.getMessage();
        return error.code().name() + ": " + message.substring(0, Math.min(message.length(), LONGEST_REASON));
    }
}
