package dev.weft.trace;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JFR event types, for files and for running recordings alike. */
enum JfrType {
    CALL("Call", EnumSet.complementOf(EnumSet.of(Field.NANOS, Field.COUNT))),
    COMPLETION(
            "Completion",
            EnumSet.complementOf(EnumSet.of(Field.COUNT, Field.IGNORE, Field.REMOTE_ADDRESS, Field.ATOMIC))),
    DELAY(
            "Delay",
            EnumSet.of(
                    Field.NANOS,
                    Field.COUNT,
                    Field.PEER,
                    Field.PEER_NUMBER,
                    Field.LENGTH,
                    Field.TAG,
                    Field.FLAGS,
                    Field.REASON));

    static final String PREFIX = "dev.weft.";
    static final String CATEGORY = "Weft";

    /** JFR's tools show this as a missing value. */
    private static final Long NO_NUMBER = Long.MIN_VALUE;

    record Column(String name, Class<?> type) {}

    final String label;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Field> fields;

    JfrType(String label, Set<Field> fields) {
        this.label = label;
        this.fields = List.copyOf(fields);
    }

    static JfrType of(Entry entry) {
        return switch (entry.kind().family) {
            case CALL -> CALL;
            case ENDING -> COMPLETION;
            case DELAY -> DELAY;
        };
    }

    List<Column> columns() {
        return Stream.concat(
                        Stream.of(
                                new Column("time", String.class),
                                new Column("kind", String.class),
                                new Column("operation", String.class),
                                new Column("endpoint", long.class),
                                new Column("address", String.class)),
                        fields.stream().map(field -> new Column(field.key, field.type)))
                .toList();
    }

    /** One for each column. {@code jfr print} shows text as it is, so that is made printable. */
    List<@Nullable Object> valuesOf(Entry entry) {
        List<@Nullable Object> values = new ArrayList<>();
        values.add(TextFile.timeOf(entry));
        values.add(entry.kind().label);
        values.add(Entry.operationOf(entry.flags()));
        values.add(entry.source().number());
        values.add(TextFile.printable(entry.source().address()));
        Map<Field, Object> arguments = entry.arguments();
        for (Field field : fields) {
            Object value = arguments.getOrDefault(field, field.type == long.class ? NO_NUMBER : null);
            values.add(value instanceof String text ? TextFile.printable(text) : value);
        }
        return values;
    }
}
