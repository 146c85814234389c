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
import dev.weft.spi.PostTimes;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import org.jspecify.annotations.Nullable;

/**
 * Writes one endpoint's calls and completions into the ring. A post stays a draft until it is known to be accepted, since a refused one is only counted.
 *
 * <p>A message should cost few stores, since they queue behind the one that sends it, which waits for another core.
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
    private final PostTimes outstanding = new PostTimes(4);
    private final Page aside = new Page(1);

    /** The post whose call is under way, or 0. */
    private int postId;

    private int postFlags;
    private long postTime;

    /** The post is still a draft: in the endpoint's page or, if something happened during its call, in {@link #aside}. */
    private boolean drafted;

    private boolean displaced;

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
            takeDraft().publishDelay(Kind.REFUSED, 1);
        } else if (drafted) {
            takeDraft().publish();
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
        if (id == 0 || id != postId) {
            end(outstanding.take(id), id, flags, length, peer, tag, context, error);
        } else if (drafted && error == null && isUntimed(flags, length)) {
            takeDraft().publishEnded();
        } else if (drafted && error != null && error.code() == ErrorCode.NO_MESSAGE) {
            takeDraft().publishDelay(Kind.EMPTY_PEEK, 1);
        } else {
            if (drafted) {
                takeDraft().publish();
            }
            long posted = (postFlags & Flags.MULTI_RECEIVE) == 0 ? postTime : PostTimes.UNKNOWN;
            end(posted, id, flags, length, peer, tag, context, error);
        }
    }

    @Override
    public void noticed(Incident incident, long peer, long amount) {
        long length = incident == Incident.HELD_BACK ? amount : 0;
        Page page = room();
        page.draft(Kind.of(incident), System.nanoTime(), 0, 0, 0, peer, addressOf(peer), length, 0, 0, 0);
        page.publishDelay(Kind.of(incident), incident == Incident.HELD_BACK ? 1 : amount);
    }

    @Override
    public void cancelling(long context) {
        note(Kind.CANCEL, context);
    }

    @Override
    public void closing(FabricException cause) {
        room().explain(reasonOf(cause));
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
        postFlags = flags;
        postTime = System.nanoTime();
        desk.withRoom()
                .draft(
                        Kind.POST,
                        postTime,
                        Entry.NO_DURATION,
                        id,
                        flags,
                        peer,
                        addressOf(peer),
                        length,
                        tag,
                        context,
                        detail);
        drafted = true;
    }

    private void end(
            long posted,
            int id,
            int flags,
            long length,
            long peer,
            long tag,
            long context,
            @Nullable FabricException error) {
        long now = System.nanoTime();
        long took = posted == PostTimes.UNKNOWN ? Entry.NO_DURATION : now - posted;
        boolean received = (flags & Flags.RECEIVE) != 0;
        Address address = received && peer < 0 ? numbers.stranger() : addressOf(peer);
        long number = received ? numbers.ofReceive() : 0;
        Page page = room();
        page.draft(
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
        if (error != null) {
            page.explain(reasonOf(error));
        }
        page.publish();
        if (threshold.isPassed(took, received, error)) {
            page = room();
            page.draft(Kind.SLOW, now, took, id, flags, peer, address, length, tag, context, 0);
            page.publish();
            dumper.slow(site.number(), flags, now, took, threshold);
        }
    }

    private boolean isUntimed(int flags, long length) {
        return (flags & Flags.SEND) != 0 && length <= SHORT && !threshold.isSet();
    }

    /** The page whose draft is the post. */
    private Page takeDraft() {
        drafted = false;
        if (displaced) {
            displaced = false;
            aside.copyDraftTo(desk.withRoom());
        }
        return desk.current();
    }

    /** The page for anything else. */
    private Page room() {
        if (drafted && !displaced) {
            displaced = true;
            desk.current().copyDraftTo(aside);
        }
        return desk.withRoom();
    }

    private void note(Kind kind, long context) {
        Page page = room();
        page.draft(kind, System.nanoTime(), Entry.NO_DURATION, 0, 0, AddressVector.UNKNOWN, null, 0, 0, context, 0);
        page.publish();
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
