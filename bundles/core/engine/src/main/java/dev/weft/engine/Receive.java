package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.FittedArray;
import dev.weft.api.Flags;
import org.jspecify.annotations.Nullable;

/** A program's receive: first the pattern that it waits for, then the place where the matching message goes. */
final class Receive extends Inbound {
    final int id;
    private final Matcher matcher;

    long context;
    long sourceKey;
    long tag;
    long ignore;

    /** As they were posted. */
    long flags;

    /** The multi-receive buffer that this is a part of. */
    @Nullable
    MultiReceive whole;

    /** Rises with each post, to tell which of two matching receives is older. It is 0 unless this one is waiting. */
    long order;

    /** The id of the next receive in this one's bucket, or of the next unused one. */
    int next;

    @Nullable
    Object buffer;

    long start;
    long capacity;

    /** That of the message that matched, until it is reported. */
    long number;

    private @Nullable Peer source;
    private boolean fetched;
    private int messageFlags;
    private long data;
    private @Nullable FabricException spoilage;

    Receive(int id, Matcher matcher) {
        this.id = id;
        this.matcher = matcher;
    }

    void prepare(
            Object buffer, long offset, long length, long sourceKey, long tag, long ignore, long flags, long context) {
        this.buffer = buffer;
        this.start = offset;
        this.capacity = length;
        this.sourceKey = sourceKey;
        this.tag = tag;
        this.ignore = ignore;
        this.flags = flags;
        this.context = context;
    }

    boolean accepts(long senderKey, int messageFlags, long messageTag) {
        return ((tag ^ messageTag) & ~ignore) == 0
                && ((flags ^ messageFlags) & Flags.TAGGED) == 0
                && (sourceKey == Peer.ANY_KEY || sourceKey == senderKey);
    }

    /** Copies a whole message in, unless something is amiss that the general way, {@link #matched}, must report. */
    boolean tryFill(Slab bytes, int offset, int length) {
        if (length > capacity && !fit(length)) {
            return false;
        }
        try {
            bytes.read(offset, requireNonNull(buffer), start, length);
            return true;
        } catch (IllegalStateException | WrongThreadException | InternalError _) {
            return false;
        }
    }

    Receive matched(Peer source, long number, int flags, long tag, long data, long length) {
        this.number = number;
        this.source = source;
        messageFlags = flags;
        this.tag = tag;
        this.data = data;
        if (capacity < 0 && !fit(length)) {
            capacity = 0;
        }
        start(length);
        return this;
    }

    /** Makes the array, if the buffer is one to be made, and returns whether the message now has room. */
    private boolean fit(long length) {
        if (!(buffer instanceof FittedArray fitted) || length > fitted.limit()) {
            return false;
        }
        try {
            buffer = fitted.fit((int) length);
            capacity = length;
            return true;
        } catch (OutOfMemoryError _) {
            spoil(new FabricException(
                    ErrorCode.NO_MEMORY, "the heap has no room for a message of " + length + " bytes"));
            return false;
        }
    }

    /** Has the bytes of the message that matched fetched from its sender. */
    void fetch(Announcement announcement) {
        fetched = true;
        requireNonNull(source).fetches++;
        announcement.fetch(this);
    }

    void releaseBuffer() {
        buffer = null;
    }

    @Override
    public @Nullable Object buffer() {
        return position() < capacity ? buffer : null;
    }

    @Override
    public long offset() {
        return start + position();
    }

    @Override
    public long contiguous() {
        return position() < capacity ? Math.min(capacity, length()) - position() : remaining();
    }

    @Override
    public void spoil(FabricException cause) {
        spoilage = cause;
        buffer = null;
    }

    @Override
    public void complete() {
        if (spoilage != null) {
            fail(spoilage);
        } else if ((flags & Flags.DISCARD) != 0) {
            end(0, null);
        } else if (length() > capacity) {
            String reason = "a message of " + length() + " bytes was cut to the " + capacity + " of its receive";
            end(capacity, new FabricException(ErrorCode.TRUNCATED, reason));
        } else {
            end(length(), null);
        }
    }

    @Override
    public void fail(FabricException cause) {
        end(0, cause);
    }

    private void end(long received, @Nullable FabricException error) {
        if (fetched) {
            fetched = false;
            requireNonNull(source).fetches--;
        }
        matcher.report(this, source, messageFlags, received, tag, data, length(), error);
        source = null;
        spoilage = null;
    }
}
