package dev.weft.engine;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Receives by their context, in the order of posting. One that has ended stays until it is met or posted again. */
final class ContextIndex {
    private final HashedQueues queues = new HashedQueues();
    private final BitSet listed = new BitSet();

    void put(Receive receive) {
        if (listed.get(receive.id)) {
            queues.remove(receive.id);
        }
        listed.set(receive.id);
        queues.add(receive.id, hash(receive.context));
    }

    @Nullable
    Receive oldestWaiting(long context, Receive[] byId) {
        for (int id = queues.first(hash(context)); id != HashedQueues.END; id = queues.next(id)) {
            if (byId[id].order == 0) {
                queues.remove(id);
                listed.clear(id);
            } else if (byId[id].context == context) {
                return byId[id];
            }
        }
        return null;
    }

    private static int hash(long context) {
        return HashedQueues.hash(Peer.ANY_KEY, 0, context);
    }
}
