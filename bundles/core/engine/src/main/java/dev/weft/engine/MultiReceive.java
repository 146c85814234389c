package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.CompletionQueue;

/**
 * A buffer that takes many messages. Its receive stays posted and stands for the space that is left, while each message
 * gets a part of its own. The completion of whichever ends last gives the buffer back.
 */
final class MultiReceive {
    private final Receive posted;
    private final long first;
    private final long leastSpace;
    private long space;
    private int parts;
    private int partsEnded;
    private boolean full;

    MultiReceive(Receive posted, long leastSpace) {
        this.posted = posted;
        this.leastSpace = leastSpace;
        first = posted.start;
        space = posted.capacity;
        posted.capacity = -1; // no message fits, so that none is taken in the short way
    }

    /** Empty messages use no space, so their number is bounded too. */
    boolean isFilledBy(long length) {
        return space - length < leastSpace || parts == CompletionQueue.BACKLOG_LIMIT;
    }

    Receive cut(Receive part, long length) {
        part.prepare(
                requireNonNull(posted.buffer),
                posted.start,
                length,
                posted.sourceKey,
                posted.tag,
                posted.ignore,
                posted.flags,
                posted.context);
        part.whole = this;
        posted.start += length;
        space -= length;
        parts++;
        return part;
    }

    /** The posted receive, as the last part. */
    Receive rest() {
        posted.capacity = space;
        parts++;
        full = true;
        return posted;
    }

    /** Returns whether that was the last to end. */
    boolean partEnded() {
        return ++partsEnded == parts && full;
    }

    long offsetOf(Receive part) {
        return part.start - first;
    }
}
