package dev.weft.engine.domain;

import dev.weft.api.Counter;
import java.time.Duration;

/** Two numbers that the sinks of endpoints raise, inside the gate. */
final class CounterHandle extends Waitable<CounterHandle.Goal> implements Counter {
    record Goal(long threshold, long errors) {}

    private static final int REACHED = 1;
    private static final int FAILED = -1;

    private long value;
    private long errors;

    CounterHandle(DomainHandle domain) {
        super(domain, "counter");
    }

    @Override
    public long value() {
        return read(false);
    }

    @Override
    public long errors() {
        return read(true);
    }

    @Override
    public void add(long value, long errors) {
        change(() -> raise(value, errors));
    }

    @Override
    public void set(long value, long errors) {
        change(() -> raise(value - this.value, errors - this.errors));
    }

    @Override
    public boolean await(long threshold, Duration timeout) throws InterruptedException {
        return waitFor(new Goal(threshold, gate.call(() -> errors)), timeout) == REACHED;
    }

    void raise(long moreValue, long moreErrors) {
        value += moreValue;
        errors += moreErrors;
        wake();
    }

    @Override
    int attempt(Goal goal) {
        return gate.call(() -> {
            checkOpen();
            scheduler.poll();
            return verdict(goal);
        });
    }

    @Override
    long longestSleep(Goal goal) {
        return verdict(goal) == 0 ? Long.MAX_VALUE : 0;
    }

    private int verdict(Goal goal) {
        return value >= goal.threshold() ? REACHED : errors != goal.errors() ? FAILED : 0;
    }

    private long read(boolean ofErrors) {
        gate.enter();
        try {
            checkOpen();
            scheduler.poll();
            return ofErrors ? errors : value;
        } finally {
            gate.exit();
        }
    }

    /** From any thread, since that is how one wakes a waiter. */
    private void change(Runnable action) {
        gate.visit(() -> {
            checkOpen();
            action.run();
        });
    }
}
