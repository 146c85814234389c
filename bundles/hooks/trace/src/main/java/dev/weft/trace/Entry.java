package dev.weft.trace;

import static java.util.stream.Collectors.joining;

import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Flags;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One event of a trace.
 *
 * @param time in nanoseconds since 1970
 * @param tag for a read, a write or an atomic, the address in the peer's region
 * @param detail the number of a message, the ignore mask of a posted receive, what an atomic does, or how often a delay
 *     occurred
 */
@SuppressWarnings("EnumOrdinal") // the numbers never leave this process
record Entry(
        Source source,
        Kind kind,
        long time,
        long duration,
        int id,
        int flags,
        long peerNumber,
        @Nullable String peer,
        long length,
        long tag,
        long context,
        long detail,
        @Nullable String reason) {
    static final long NO_DURATION = -1;

    /** By bit. Those that the operation's name tells are left out. */
    private static final Map<Integer, String> FLAG_NAMES = new TreeMap<>(Map.ofEntries(
            Map.entry(Flags.TAGGED, "TAGGED"),
            Map.entry(Flags.DATA, "DATA"),
            Map.entry(Flags.INJECT, "INJECT"),
            Map.entry(Flags.COMPLETION, "COMPLETION"),
            Map.entry(Flags.MORE, "MORE"),
            Map.entry(Flags.FENCE, "FENCE"),
            Map.entry(Flags.INJECT_COMPLETE, "INJECT_COMPLETE"),
            Map.entry(Flags.TRANSMIT_COMPLETE, "TRANSMIT_COMPLETE"),
            Map.entry(Flags.DELIVERY_COMPLETE, "DELIVERY_COMPLETE"),
            Map.entry(Flags.MULTI_RECEIVE, "MULTI_RECEIVE"),
            Map.entry(Flags.PEEK, "PEEK"),
            Map.entry(Flags.CLAIM, "CLAIM"),
            Map.entry(Flags.DISCARD, "DISCARD")));

    static long detailOf(AtomicOperation operation, AtomicType type) {
        return (long) operation.ordinal() << Integer.SIZE | type.ordinal();
    }

    static Entry pause(long time, long duration, String reason) {
        return new Entry(
                Source.PROCESS, Kind.GC_PAUSE, time, duration, 0, 0, AddressVector.UNKNOWN, null, 0, 0, 0, 1, reason);
    }

    /** Null if the flags name none. */
    static @Nullable String operationOf(int flags) {
        boolean atomic = (flags & Flags.ATOMIC) != 0;
        return switch (flags & (Flags.SEND | Flags.RECEIVE | Flags.READ | Flags.WRITE)) {
            case Flags.SEND -> "send";
            case Flags.RECEIVE -> "receive";
            case Flags.READ -> atomic ? "fetch_atomic" : "read";
            case Flags.WRITE -> atomic ? "atomic" : "write";
            default ->
                (flags & Flags.REMOTE_WRITE) != 0
                        ? "remote_write"
                        : (flags & Flags.REMOTE_READ) != 0 ? "remote_read" : null;
        };
    }

    /** Such as {@code post send} or {@code gc_pause}. */
    String title() {
        String operation = operationOf(flags);
        return operation == null ? kind.label : kind.label + " " + operation;
    }

    long start() {
        return kind.family == Kind.Family.ENDING ? time - Math.max(0, duration) : time;
    }

    long end() {
        return start() + Math.max(0, duration);
    }

    /** The fields that mean something for this entry, each a {@link String} or a {@link Long}. */
    Map<Field, Object> arguments() {
        Map<Field, Object> values = new EnumMap<>(Field.class);
        boolean isOperation = operationOf(flags) != null;
        boolean isPost = kind == Kind.POST;
        if (id != 0) {
            values.put(Field.ID, Integer.toUnsignedLong(id));
        }
        if (duration != NO_DURATION) {
            values.put(Field.NANOS, duration);
        }
        if (peer != null) {
            values.put(Field.PEER, peer);
        }
        if (peerNumber >= 0) {
            values.put(Field.PEER_NUMBER, peerNumber);
        }
        if (isOperation || kind == Kind.HELD_BACK) {
            values.put(Field.LENGTH, length);
        }
        if (has(Flags.TAGGED)) {
            values.put(Field.TAG, hex(tag));
        }
        if (isPost && has(Flags.READ | Flags.WRITE)) {
            values.put(Field.REMOTE_ADDRESS, hex(tag));
        }
        if (kind == Kind.CANCEL || (isOperation && kind.family != Kind.Family.DELAY)) {
            values.put(Field.CONTEXT, context);
        }
        if (kind.family == Kind.Family.DELAY) {
            values.put(Field.COUNT, detail);
        } else if (isPost && has(Flags.ATOMIC)) {
            values.put(
                    Field.ATOMIC,
                    AtomicOperation.values()[(int) (detail >> Integer.SIZE)].name() + ","
                            + AtomicType.values()[(int) detail].name());
        } else if (detail != 0 && isPost && has(Flags.RECEIVE)) {
            values.put(Field.IGNORE, hex(detail));
        } else if (detail != 0) {
            values.put(Field.MESSAGE, detail);
        }
        String names = FLAG_NAMES.entrySet().stream()
                .filter(flag -> has(flag.getKey()))
                .map(Map.Entry::getValue)
                .collect(joining(","));
        if (!names.isEmpty()) {
            values.put(Field.FLAGS, names);
        }
        if (reason != null) {
            values.put(Field.REASON, reason);
        }
        return values;
    }

    private boolean has(int anyOf) {
        return (flags & anyOf) != 0;
    }

    private static String hex(long bits) {
        return "0x" + Long.toHexString(bits);
    }
}
