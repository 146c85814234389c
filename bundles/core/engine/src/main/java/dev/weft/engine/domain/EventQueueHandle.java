package dev.weft.engine.domain;

import dev.weft.api.Event;
import dev.weft.api.EventQueue;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Events in the order of their happening. Listeners bound how many requests wait, and a connection adds two at most. */
final class EventQueueHandle extends Waitable<AtomicReference<@Nullable Event>> implements EventQueue {
    private static final int MOST_PATH_CHANGES = 4096;

    private final ArrayDeque<Event> events = new ArrayDeque<>();

    EventQueueHandle(DomainHandle domain) {
        super(domain, "event queue");
    }

    @Override
    public @Nullable Event poll() {
        gate.enter();
        try {
            checkOpen();
            scheduler.poll();
            return events.poll();
        } finally {
            gate.exit();
        }
    }

    @Override
    public @Nullable Event await(Duration timeout) throws InterruptedException {
        AtomicReference<@Nullable Event> taken = new AtomicReference<>();
        waitFor(taken, timeout);
        return taken.get();
    }

    void add(Event event) {
        if (event instanceof Event.PathChanged && events.size() == MOST_PATH_CHANGES) {
            events.removeFirst(); // its domain has events of no other kind
        }
        events.add(event);
        wake();
    }

    @Override
    int attempt(AtomicReference<@Nullable Event> taken) {
        taken.set(poll());
        return taken.get() == null ? 0 : 1;
    }

    @Override
    long longestSleep(AtomicReference<@Nullable Event> taken) {
        return events.isEmpty() ? Long.MAX_VALUE : 0;
    }
}
