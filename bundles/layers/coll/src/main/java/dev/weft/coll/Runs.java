package dev.weft.coll;

import dev.weft.api.CollectiveChannel;
import dev.weft.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations of a group that have tickets, the oldest first. A ticket counts operations, and gives each its tag. */
final class Runs<T> {
    private static final int MOST_SPARE = 16;

    private final CollectiveChannel<T> channel;
    private final List<Run<T>> outstanding = new ArrayList<>();
    private final List<Run<T>> spare = new ArrayList<>();
    private long nextTicket;

    /** A channel or a custom reduction may call back into the group. */
    private boolean advancing;

    Runs(CollectiveChannel<T> channel) {
        this.channel = channel;
    }

    /** A run with an empty plan. */
    Run<T> prepare() {
        for (int i = 0;
                i < outstanding.size() && nextTicket - outstanding.get(i).ticket >= CollectiveChannel.TAGS;
                i++) {
            if (!outstanding.get(i).hasEnded()) {
                throw new IllegalStateException("a collective that began " + CollectiveChannel.TAGS
                        + " operations ago has not ended, and this one needs its tag");
            }
        }
        Run<T> run = spare.isEmpty() ? new Run<>(channel) : spare.removeLast();
        run.plan.clear();
        return run;
    }

    long start(Run<T> run, @Nullable MemorySegment in, @Nullable MemorySegment out, @Nullable Reduction reduction) {
        run.start(nextTicket++, in, out, reduction);
        outstanding.add(run);
        advanceFrom(outstanding.size() - 1);
        return run.ticket;
    }

    int count() {
        return outstanding.size();
    }

    boolean advance() {
        return advanceFrom(0);
    }

    boolean test(long ticket) {
        Run<T> run = find(ticket);
        if (!run.hasEnded()) {
            channel.progress(false);
            advance();
        }
        boolean ended = run.hasEnded();
        if (ended) {
            spend(run);
        }
        return ended;
    }

    void await(long ticket) {
        Run<T> run = find(ticket);
        for (advance(); !run.hasEnded(); advance()) {
            channel.progress(true);
        }
        spend(run);
    }

    private boolean advanceFrom(int first) {
        if (advancing) {
            return true;
        }
        advancing = true;
        try {
            boolean stepsLeft = false;
            for (int i = first; i < outstanding.size(); i++) {
                Run<T> run = outstanding.get(i);
                run.advance();
                stepsLeft |= !run.hasEnded();
            }
            return stepsLeft;
        } finally {
            advancing = false;
        }
    }

    private Run<T> find(long ticket) {
        for (int i = 0; i < outstanding.size(); i++) {
            if (outstanding.get(i).ticket == ticket) {
                return outstanding.get(i);
            }
        }
        throw new IllegalArgumentException("no outstanding operation has the ticket " + ticket);
    }

    private void spend(Run<T> run) {
        outstanding.remove(run);
        if (spare.size() < MOST_SPARE) {
            spare.add(run);
        }
        run.finish();
    }
}
