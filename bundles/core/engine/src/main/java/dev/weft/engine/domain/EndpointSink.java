package dev.weft.engine.domain;

import dev.weft.api.Address;
import dev.weft.api.Counted;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.Incident;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stands between an endpoint and one of its queues, for hooks, counters and selective completion. */
final class EndpointSink implements CompletionSink {
    private final CompletionQueueHandle queue;
    private final Map<Counted, CounterHandle> counters;
    private final boolean filtered;
    private @Nullable TapChain taps;

    /** The same, if any of them looks at completions. */
    private @Nullable TapChain onlookers;

    EndpointSink(CompletionQueueHandle queue, Map<Counted, CounterHandle> counters, boolean filtered) {
        this.queue = queue;
        this.counters = counters;
        this.filtered = filtered;
    }

    void showTo(@Nullable TapChain taps) {
        this.taps = taps;
        onlookers = taps != null && taps.anyOverrides("completed") ? taps : null;
    }

    @Override
    public void add(long context, long posted, long length, long tag, long data, long peer) {
        int flags = (int) posted;
        if (HookSwitch.isOn() && onlookers != null) {
            onlookers.completed(HookedPosts.idOf(posted), shown(flags), length, peer, tag, data, context, null);
        }
        if (!filtered && (flags & QUIET) == 0) {
            queue.add(context, flags, length, tag, data, peer);
        } else if (count(flags, false)) {
            queue.add(context, shown(flags), length, tag, data, peer);
        }
    }

    @Override
    public void add(
            long context,
            long posted,
            long length,
            long tag,
            long data,
            long peer,
            long offset,
            long messageLength,
            @Nullable Address unknownSource,
            @Nullable FabricException error) {
        int flags = (int) posted;
        if (onlookers != null) {
            onlookers.completed(HookedPosts.idOf(posted), shown(flags), length, peer, tag, data, context, error);
        }
        if (count(flags, error != null)) {
            queue.add(context, shown(flags), length, tag, data, peer);
            queue.annotateLast(offset, messageLength, unknownSource, error);
        }
    }

    @Override
    public boolean hasRoom() {
        return queue.hasRoom();
    }

    @Override
    public boolean countsRemoteAccess() {
        return counters.containsKey(Counted.REMOTE_READS) || counters.containsKey(Counted.REMOTE_WRITES);
    }

    @Override
    public void notice(Incident incident, long peer, long amount) {
        if (taps != null) {
            taps.noticed(incident, peer, amount);
        }
    }

    /** Without the flags that only brought the completion this far. */
    private int shown(int flags) {
        return filtered || (flags & QUIET) != 0 ? flags & ~(QUIET | Flags.COMPLETION) : flags;
    }

    /** Returns whether the queue is to have the completion too. A multi-receive buffer is never given back in silence. */
    private boolean count(int flags, boolean failed) {
        CounterHandle counter = !filtered || (flags & Flags.PEEK) != 0 ? null : counters.get(kindOf(flags));
        if (counter != null) {
            counter.raise(failed ? 0 : 1, failed ? 1 : 0);
        }
        return failed || (flags & (QUIET | Flags.MULTI_RECEIVE)) != QUIET;
    }

    private static Counted kindOf(int flags) {
        return switch (flags & (Flags.SEND | Flags.RECEIVE | Flags.READ | Flags.WRITE | Flags.REMOTE_READ)) {
            case Flags.SEND -> Counted.SENDS;
            case Flags.RECEIVE -> Counted.RECEIVES;
            case Flags.READ -> Counted.READS;
            case Flags.WRITE -> Counted.WRITES;
            case Flags.REMOTE_READ -> Counted.REMOTE_READS;
            default -> Counted.REMOTE_WRITES;
        };
    }
}
