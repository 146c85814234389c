package dev.weft.debug;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weft.api.BufferList;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bytes that outstanding operations have, on all the watched endpoints. Any thread may use it. */
final class BusyMemory {
    /** The base of everything off the heap, whose offsets are addresses. */
    private static final Object NATIVE = new Object();

    /** @param base an array, or {@link #NATIVE} */
    private record Range(Object base, long start, long end) {}

    private record Holding(Object base, Intervals.Interval<Post> interval) {}

    // Sends may share their bytes, so they are kept apart: a send need not search among them.
    private final IdentityHashMap<Object, Intervals<Post>> read = new IdentityHashMap<>();
    private final IdentityHashMap<Object, Intervals<Post>> written = new IdentityHashMap<>();
    private final Map<Post, List<Holding>> holdings = new HashMap<>();

    /** An outstanding operation that this one must not share its bytes with, but does. */
    synchronized @Nullable Post rivalOf(Post post) {
        for (Range range : rangesOf(post)) {
            Post rival = find(written, range);
            rival = rival == null && post.fills() ? find(read, range) : rival;
            if (rival != null) {
                return rival;
            }
        }
        return null;
    }

    synchronized void hold(Post post) {
        List<Holding> held = new ArrayList<>(1);
        for (Range range : rangesOf(post)) {
            Intervals<Post> intervals = sideOf(post).computeIfAbsent(range.base(), _ -> new Intervals<>());
            held.add(new Holding(range.base(), intervals.add(range.start(), range.end(), post)));
        }
        holdings.put(post, held);
    }

    synchronized void release(Post post) {
        for (Holding holding : requireNonNullElse(holdings.remove(post), List.<Holding>of())) {
            Intervals<Post> intervals = requireNonNull(sideOf(post).get(holding.base()));
            intervals.remove(holding.interval());
            if (intervals.isEmpty()) {
                sideOf(post).remove(holding.base());
            }
        }
    }

    private IdentityHashMap<Object, Intervals<Post>> sideOf(Post post) {
        return post.fills() ? written : read;
    }

    /**
     * The messages in a multi-receive buffer are the program's, and may complete in any order. So only an overlap that is
     * longer than all of them together is certain to reach what the endpoint still has.
     */
    private static @Nullable Post find(IdentityHashMap<Object, Intervals<Post>> side, Range range) {
        Intervals<Post> intervals = side.get(range.base());
        return intervals == null
                ? null
                : intervals.find(
                        range.start(),
                        range.end(),
                        other -> Math.min(other.end, range.end()) - Math.max(other.start, range.start())
                                > other.owner.delivered.get());
    }

    private static List<Range> rangesOf(Post post) {
        List<Range> ranges = new ArrayList<>(1);
        switch (post.buffer) {
            case BufferList list -> list.pieces().forEach(piece -> add(ranges, piece, 0, piece.byteSize()));
            case MemorySegment segment -> add(ranges, segment, post.offset, post.length);
            default -> ranges.add(new Range(post.buffer, post.offset, post.offset + post.length));
        }
        return ranges;
    }

    /** A read-only view does not tell which array it is of. */
    private static void add(List<Range> ranges, MemorySegment segment, long offset, long length) {
        Object base = segment.isNative() ? NATIVE : segment.heapBase().orElse(null);
        if (base != null && length > 0) {
            ranges.add(new Range(base, segment.address() + offset, segment.address() + offset + length));
        }
    }
}
