package dev.weft.engine.domain;

import dev.weft.api.Address;
import dev.weft.api.Counted;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.CompletionSink;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stands before the queue of an endpoint that has counters or selective completion. */
final class CountingSink implements CompletionSink {
    private final CompletionSink queue;
    private final Map<Counted, CounterHandle> counters;

    CountingSink(CompletionSink queue, Map<Counted, CounterHandle> counters) {
        this.queue = queue;
        this.counters = counters;
    }

    @Override
    public void add(long context, int flags, long length, long tag, long data, long peer) {
        if (count(flags, false)) {
            queue.add(context, flags & ~Flags.COMPLETION, length, tag, data, peer);
        }
    }

    @Override
    public void add(
            long context,
            int flags,
            long length,
            long tag,
            long data,
            long peer,
            long offset,
            long messageLength,
            @Nullable Address unknownSource,
            @Nullable FabricException error) {
        if (count(flags, error != null)) {
            queue.add(
                    context,
                    flags & ~(QUIET | Flags.COMPLETION),
                    length,
                    tag,
                    data,
                    peer,
                    offset,
                    messageLength,
                    unknownSource,
                    error);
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

    /** Returns whether the queue is to have the completion too. A multi-receive buffer is never given back in silence. */
    private boolean count(int flags, boolean failed) {
        CounterHandle counter = (flags & Flags.PEEK) != 0 ? null : counters.get(kindOf(flags));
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
