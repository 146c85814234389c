package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Flags;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The receives that wait for a message: exact tags hashed into first-in, first-out buckets, masked tags all in one, and
 * the candidates merged by posting order.
 *
 * <p>Every message passes through here twice, so the lists run through the receives themselves. The links are numbers,
 * because storing a reference can cost a memory fence in the collector's barrier.
 */
final class PostedReceives {
    private static final int END = -1;

    /** Exact tags may share this bucket, which does no harm. */
    private static final int MASKED_HASH = 0;

    private final int limit;
    private final IntFunction<Receive> factory;
    private Receive[] receives = {};
    private int firstUnused = END;

    /** Two for each receive, by the top bits of a hash. A tail means nothing while its head is {@link #END}. */
    private int[] heads = {END, END};

    private int[] tails = new int[2];
    private int shift = Integer.SIZE - 1;

    /** How many receives name a source, have a mask or take many messages. While none does, a message needs one look-up. */
    private int selective;

    private long posts;

    /** Made by the first cancel, so that other programs do not pay for it. It may also list receives that have ended. */
    private @Nullable ContextIndex byContext;

    PostedReceives(int limit, IntFunction<Receive> factory) {
        this.limit = limit;
        this.factory = factory;
    }

    /** An unused receive, or null if the limit is reached. */
    @Nullable
    Receive allocate() {
        if (firstUnused == END && !grow(limit)) {
            return null;
        }
        Receive receive = receives[firstUnused];
        firstUnused = receive.next;
        return receive;
    }

    /** An unused receive for a part of a multi-receive buffer, which the limit does not count. */
    Receive borrow() {
        if (firstUnused == END) {
            grow(Integer.MAX_VALUE);
        }
        return requireNonNull(allocate());
    }

    void release(Receive receive) {
        receive.releaseBuffer();
        receive.next = firstUnused;
        firstUnused = receive.id;
    }

    /** Whether no receive is waiting or being filled. A count would cost every message more than this walk costs. */
    boolean isUnused() {
        int unused = 0;
        for (int id = firstUnused; id != END; id = receives[id].next) {
            unused++;
        }
        return unused == receives.length;
    }

    void add(Receive receive) {
        receive.order = ++posts;
        if (isSelective(receive)) {
            selective++;
        }
        if (byContext != null) {
            byContext.put(receive);
        }
        link(receive);
    }

    /** Returns the oldest receive that accepts this message, and removes it unless it takes many. */
    @Nullable
    Receive take(Peer sender, int flags, long tag) {
        int bucket = bucket(HashedQueues.hash(Peer.ANY_KEY, flags, tag));
        int first = heads[bucket];
        if (first != END && selective == 0) {
            Receive receive = receives[first];
            if (receive.tag == tag && ((receive.flags ^ flags) & Flags.TAGGED) == 0) {
                heads[bucket] = receive.next;
                receive.order = 0;
                return receive;
            }
        }
        return search(bucket, sender.key, flags, tag);
    }

    void remove(Receive receive) {
        int bucket = bucketOf(receive);
        if (heads[bucket] == receive.id) {
            heads[bucket] = receive.next;
        } else {
            Receive before = receives[heads[bucket]];
            while (before.next != receive.id) {
                before = receives[before.next];
            }
            before.next = receive.next;
            if (receive.next == END) {
                tails[bucket] = before.id;
            }
        }
        receive.order = 0;
        if (isSelective(receive)) {
            selective--;
        }
    }

    /** The oldest waiting receive with this context. */
    @Nullable
    Receive withContext(long context) {
        if (byContext == null) {
            byContext = new ContextIndex();
            waiting(_ -> true).forEach(byContext::put);
        }
        return byContext.oldestWaiting(context, receives);
    }

    List<Receive> directedAt(Peer source) {
        return selective == 0 ? List.of() : waiting(receive -> receive.sourceKey == source.key);
    }

    /** The waiting receives that pass a test, the oldest first. */
    List<Receive> waiting(Predicate<Receive> test) {
        return Stream.of(receives)
                .filter(receive -> receive.order != 0 && test.test(receive))
                .sorted(Comparator.comparingLong(receive -> receive.order))
                .toList();
    }

    private @Nullable Receive search(int anySourceBucket, long senderKey, int flags, long tag) {
        Receive match = first(anySourceBucket, senderKey, flags, tag);
        if (selective > 0) {
            match = older(match, first(bucket(HashedQueues.hash(senderKey, flags, tag)), senderKey, flags, tag));
            match = older(match, first(bucket(MASKED_HASH), senderKey, flags, tag));
        }
        if (match != null && match.whole == null) {
            remove(match);
        }
        return match;
    }

    private @Nullable Receive first(int bucket, long senderKey, int flags, long tag) {
        for (int id = heads[bucket]; id != END; id = receives[id].next) {
            if (receives[id].accepts(senderKey, flags, tag)) {
                return receives[id];
            }
        }
        return null;
    }

    private void link(Receive receive) {
        int bucket = bucketOf(receive);
        receive.next = END;
        if (heads[bucket] == END) {
            heads[bucket] = receive.id;
        } else {
            receives[tails[bucket]].next = receive.id;
        }
        tails[bucket] = receive.id;
    }

    private int bucketOf(Receive receive) {
        return bucket(
                receive.ignore == 0
                        ? HashedQueues.hash(receive.sourceKey, (int) receive.flags, receive.tag)
                        : MASKED_HASH);
    }

    private int bucket(int hash) {
        return hash >>> shift;
    }

    private boolean grow(int limit) {
        int known = receives.length;
        if (known >= limit) {
            return false;
        }
        List<Receive> waiting = waiting(_ -> true);
        int doubled = Math.max(8, 2 * Integer.highestOneBit(known));
        receives = Arrays.copyOf(receives, Math.min(doubled, limit));
        for (int id = known; id < receives.length; id++) {
            receives[id] = factory.apply(id);
            release(receives[id]);
        }
        heads = new int[2 * doubled];
        tails = new int[heads.length];
        Arrays.fill(heads, END);
        shift = Integer.numberOfLeadingZeros(heads.length) + 1;
        waiting.forEach(this::link);
        return true;
    }

    private static @Nullable Receive older(@Nullable Receive one, @Nullable Receive other) {
        return one == null || (other != null && other.order < one.order) ? other : one;
    }

    private static boolean isSelective(Receive receive) {
        return (receive.sourceKey | receive.ignore | (receive.flags & Flags.MULTI_RECEIVE)) != 0;
    }
}
