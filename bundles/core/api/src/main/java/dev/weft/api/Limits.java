package dev.weft.api;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** The sizes that an offer's endpoints work within, or the least that hints ask for. */
public record Limits(Map<Limit, Long> values) {
    public static final Limits NONE = new Limits(Map.of());

    public Limits {
        values.forEach((limit, value) -> {
            if (value < 0) {
                throw new IllegalArgumentException(limit + " is negative: " + value);
            }
        });
        values = values.isEmpty() ? Map.of() : Collections.unmodifiableMap(new EnumMap<>(values));
    }

    /** The value, or 0 if there is none. */
    public long get(Limit limit) {
        return values.getOrDefault(limit, 0L);
    }

    public Limits with(Limit limit, long value) {
        Map<Limit, Long> changed = new EnumMap<>(Limit.class);
        changed.putAll(values);
        changed.put(limit, value);
        return new Limits(changed);
    }

    public int injectSize() {
        return small(Limit.INJECT_SIZE);
    }

    public int sendsPerPeer() {
        return small(Limit.SENDS_PER_PEER);
    }

    public int receives() {
        return small(Limit.RECEIVES);
    }

    public long unexpectedBytes() {
        return get(Limit.UNEXPECTED_BYTES);
    }

    private int small(Limit limit) {
        return Math.clamp(get(limit), 0, Integer.MAX_VALUE);
    }
}
