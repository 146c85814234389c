package dev.weft.trace;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the ring held at one moment, with the pauses of that time, in the order of time. */
record Trace(List<Entry> entries) {
    private static final int CLOCK_READINGS = 200;

    static Trace of(List<Ring.Slice> slices, Pauses pauses, long lastUsed) {
        long offset = clockOffset();
        List<Entry> entries = read(slices, offset);
        long first = entries.stream().mapToLong(Entry::start).min().orElse(Long.MAX_VALUE);
        pauses.recent().stream()
                .filter(pause -> pause.end() >= first && pause.time() <= lastUsed + offset)
                .forEach(entries::add);
        entries.sort(Comparator.comparingLong(Entry::time));
        return new Trace(entries);
    }

    static List<Entry> read(List<Ring.Slice> slices, long clockOffset) {
        List<Entry> entries = new ArrayList<>();
        for (Ring.Slice slice : slices) {
            for (int index = slice.from(); index < slice.to(); index++) {
                slice.page().read(index, clockOffset, entries);
            }
        }
        return entries;
    }

    /**
     * What turns {@link System#nanoTime} into wall-clock time. The least disturbed of many readings counts, since two
     * processes must agree to within the latency of a message.
     */
    static long clockOffset() {
        long offset = 0;
        long narrowest = Long.MAX_VALUE;
        for (int i = 0; i < CLOCK_READINGS; i++) {
            long before = System.nanoTime();
            Instant now = Instant.now();
            long width = System.nanoTime() - before;
            if (width < narrowest) {
                narrowest = width;
                offset = nanosOf(now) - before - width / 2;
            }
        }
        return offset;
    }

    static long nanosOf(Instant time) {
        return Instant.EPOCH.until(time, java.time.temporal.ChronoUnit.NANOS);
    }

    long start() {
        return entries.stream().mapToLong(Entry::start).min().orElseGet(() -> nanosOf(Instant.now()));
    }

    List<Source> endpoints() {
        Map<Long, Source> byNumber = new TreeMap<>();
        entries.stream()
                .map(Entry::source)
                .filter(Source::isEndpoint)
                .forEach(source -> byNumber.put(source.number(), source));
        return List.copyOf(byNumber.values());
    }
}
