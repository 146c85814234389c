package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** One unexpected message. Its store grows in fixed chunks as bytes arrive, never by the length that the peer claims. */
final class HeldMessage extends Inbound {
    private static final int HEAD = 128;
    private static final int CHUNK = 1024;

    final int id;
    long charge;

    private final HeldMessages owner;
    private final ArrayDeque<byte[]> spareChunks;
    private final byte[] head = new byte[HEAD];
    private final ArrayList<byte[]> chunks = new ArrayList<>();

    private @Nullable Peer source;
    private int flags;
    private long tag;
    private long data;
    private long number;
    private @Nullable Announcement announcement;
    private boolean arrived;

    /** It has been withdrawn for a receive that is yet to be posted. */
    private boolean claimed;

    private @Nullable FabricException failure;

    /** The receive that matched while the bytes were still arriving. */
    private @Nullable Inbound target;

    HeldMessage(int id, HeldMessages owner, ArrayDeque<byte[]> spareChunks) {
        this.id = id;
        this.owner = owner;
        this.spareChunks = spareChunks;
    }

    static long chunkBytes(long length) {
        return Math.ceilDiv(Math.max(0, length - HEAD), CHUNK) * CHUNK;
    }

    void begin(Peer source, int flags, long tag, long data, long length, @Nullable Announcement announcement) {
        this.source = source;
        this.flags = flags;
        this.tag = tag;
        this.data = data;
        this.announcement = announcement;
        number = ++source.arrived;
        arrived = false;
        claimed = false;
        failure = null;
        start(length);
    }

    boolean suits(Receive receive) {
        return receive.accepts(requireNonNull(source).key, flags, tag);
    }

    HeldMessage claim() {
        claimed = true;
        return this;
    }

    /** Ends a receive that only peeks. */
    void describeTo(Receive peek, Matcher matcher) {
        matcher.report(peek, source, flags, 0, tag, data, length(), null);
    }

    void handTo(Receive receive) {
        Receive matched = receive.matched(requireNonNull(source), number, flags, tag, data, length());
        if (failure != null) {
            matched.fail(failure);
            release();
        } else if (announcement != null) {
            matched.fetch(announcement);
            release();
        } else if (arrived) {
            copyTo(matched);
        } else {
            target = matched;
        }
    }

    void release() {
        while (!chunks.isEmpty()) {
            spareChunks.push(chunks.removeLast());
        }
        owner.refund(this, requireNonNull(source));
        source = null;
        announcement = null;
        target = null;
    }

    @Override
    public Object buffer() {
        if (position() < HEAD) {
            return head;
        }
        int index = (int) ((position() - HEAD) / CHUNK);
        if (index == chunks.size()) {
            chunks.add(spareChunks.isEmpty() ? new byte[CHUNK] : spareChunks.pop());
        }
        return chunks.get(index);
    }

    @Override
    public long offset() {
        return position() < HEAD ? position() : (position() - HEAD) % CHUNK;
    }

    @Override
    public long contiguous() {
        return Math.min(remaining(), (position() < HEAD ? HEAD : CHUNK) - offset());
    }

    @Override
    public void spoil(FabricException cause) {
        throw new AssertionError("an array cannot be closed", cause);
    }

    @Override
    public void complete() {
        arrived = true;
        if (target != null) {
            copyTo(target);
        }
    }

    @Override
    public void fail(FabricException cause) {
        if (target != null) {
            target.fail(cause);
        } else if (claimed) {
            failure = cause;
            return;
        } else {
            owner.withdraw(this);
        }
        release();
    }

    private void copyTo(Inbound receive) {
        for (seek(0); remaining() > 0; advance(contiguous())) {
            receive.write(buffer(), offset(), contiguous());
        }
        receive.complete();
        release();
    }
}
