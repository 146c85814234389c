package dev.weft.trace;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jdk.jfr.AnnotationElement;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.EventFactory;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.ValueDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Passes the ring's new entries to running JFR recordings, on JFR's own threads, so that a message pays nothing for it
 * and a recording gets at most a ring a second. The event classes are JFR's own making, which unlike a bundle's need no
 * boot delegation.
 */
final class JfrFeed implements FlightRecorderListener {
    private final Ring ring;
    private final Pauses pauses;
    private final Map<JfrType, EventFactory> types = new EnumMap<>(JfrType.class);
    private final Map<Runnable, EventFactory> timers = new HashMap<>();
    private long pausesFedUntil = System.currentTimeMillis() * 1_000_000;

    JfrFeed(Ring ring, Pauses pauses) {
        this.ring = ring;
        this.pauses = pauses;
    }

    /** It does not start JFR, and waits for whoever does. */
    void start() {

        FlightRecorder.addListener(this);
    }

    @Override
    public void recorderInitialized(FlightRecorder recorder) {
        for (JfrType type : JfrType.values()) {
            types.put(type, define(type.label, type.columns()));
        }
        addTimer("FeedEachSecond", "1 s");
        addTimer("FeedAtChunkEnd", "endChunk");
    }

    void close() {
        FlightRecorder.removeListener(this);
        timers.keySet().forEach(FlightRecorder::removePeriodicEvent);
        feed();
        Stream.concat(types.values().stream(), timers.values().stream()).forEach(EventFactory::unregister);
    }

    /** JFR runs a periodic action only for an event type, and a type has one period. */
    private void addTimer(String name, String period) {
        EventFactory timer = define(name, List.of(), new AnnotationElement(Period.class, period));
        Runnable action = this::feed;
        timers.put(action, timer);
        FlightRecorder.addPeriodicEvent(timer.newEvent().getClass(), action);
    }

    private synchronized void feed() {
        if (types.values().stream().noneMatch(type -> type.getEventType().isEnabled())) {
            return;
        }
        long offset = Trace.clockOffset();
        Trace.read(ring.borrowNews(), offset).forEach(this::commit);
        long from = pausesFedUntil;
        long until = ring.lastUsed() + offset;
        for (Entry pause : pauses.recent()) {
            if (pause.time() > from && pause.time() <= until) {
                pausesFedUntil = Math.max(pausesFedUntil, pause.time());
                commit(pause);
            }
        }
    }

    private void commit(Entry entry) {
        JfrType type = JfrType.of(entry);
        Event event = requireNonNull(types.get(type)).newEvent();
        List<@Nullable Object> values = type.valuesOf(entry);
        for (int column = 0; column < values.size(); column++) {
            event.set(column, values.get(column));
        }
        event.commit();
    }

    private static EventFactory define(String name, List<JfrType.Column> columns, AnnotationElement... more) {
        List<AnnotationElement> annotations = new ArrayList<>(List.of(more));
        annotations.add(new AnnotationElement(Name.class, JfrType.PREFIX + name));
        annotations.add(new AnnotationElement(Label.class, name));
        annotations.add(new AnnotationElement(Category.class, new String[] {JfrType.CATEGORY}));
        annotations.add(new AnnotationElement(StackTrace.class, false));
        return EventFactory.create(
                annotations,
                columns.stream()
                        .map(column -> new ValueDescriptor(column.type(), column.name()))
                        .toList());
    }
}
