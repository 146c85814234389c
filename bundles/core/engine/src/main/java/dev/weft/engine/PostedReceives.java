package dev.weft.engine;

import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The receives that wait for a message: exact tags in a hash table, masked ones in a list, merged by posting order. */
final class PostedReceives {
    private final int limit;
    private final Pool<Receive> pool;
    private final HashedQueues exact = new HashedQueues();
    private final HashedQueues masked = new HashedQueues();

    /** How many receives name a source or have a mask. While none does, a message needs one look-up. */
    private int selective;

    private long posts;

    PostedReceives(int limit, IntFunction<Receive> factory) {
        this.limit = limit;
        pool = new Pool<>(factory);
    }

    /** An unused receive, or null if the limit is reached. */
    @Nullable
    Receive allocate() {
        return pool.inUse() < limit ? pool.take() : null;
    }

    void release(Receive receive) {
        receive.releaseBuffer();
        pool.give(receive.id);
    }

    void add(Receive receive) {
        receive.order = ++posts;
        if (receive.ignore == 0) {
            exact.add(receive.id, HashedQueues.hash(receive.sourceKey, receive.kind, receive.tag));
        } else {
            masked.add(receive.id, HashedQueues.ONE_QUEUE);
        }
        if (isSelective(receive)) {
            selective++;
        }
    }

    void remove(Receive receive) {
        (receive.ignore == 0 ? exact : masked).remove(receive.id);
        if (isSelective(receive)) {
            selective--;
        }
    }

    /** Removes and returns the oldest receive that accepts this message. */
    @Nullable
    Receive take(long senderKey, int flags, long tag) {
        Receive match = first(exact, HashedQueues.hash(Peer.ANY_KEY, flags, tag), senderKey, flags, tag);
        if (selective > 0) {
            match = older(match, first(exact, HashedQueues.hash(senderKey, flags, tag), senderKey, flags, tag));
            match = older(match, first(masked, HashedQueues.ONE_QUEUE, senderKey, flags, tag));
        }
        if (match != null) {
            remove(match);
        }
        return match;
    }

    /** The waiting receives that pass a test, the oldest first. */
    List<Receive> waiting(Predicate<Receive> test) {
        return IntStream.concat(exact.ids(), masked.ids())
                .mapToObj(pool::get)
                .filter(test)
                .sorted(Comparator.comparingLong(receive -> receive.order))
                .toList();
    }

    private @Nullable Receive first(HashedQueues queues, int hash, long senderKey, int flags, long tag) {
        for (int id = queues.first(hash); id != HashedQueues.END; id = queues.next(id)) {
            Receive receive = pool.get(id);
            if (receive.accepts(senderKey, flags, tag)) {
                return receive;
            }
        }
        return null;
    }

    private static @Nullable Receive older(@Nullable Receive one, @Nullable Receive other) {
        return one == null || (other != null && other.order < one.order) ? other : one;
    }

    private static boolean isSelective(Receive receive) {
        return (receive.sourceKey | receive.ignore) != 0;
    }
}
