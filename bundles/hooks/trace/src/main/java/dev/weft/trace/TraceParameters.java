package dev.weft.trace;

import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** The hook's settings. They are read whenever it is put on an endpoint. */
final class TraceParameters {
    private static final Pattern MILLIS = Pattern.compile("(?i)(\\d{1,9}(?:\\.\\d{0,9})?|\\.\\d{1,9})\\s*(?:ms)?");

    static final Parameter<Long> EVENTS = new Parameter<>(
            "trace.events",
            ParameterType.wholeNumber(Page.ENTRIES, 1 << 22),
            "65536",
            "How many events the ring keeps, for all endpoints together.");
    static final Parameter<Duration> THRESHOLD = new Parameter<>(
            "trace.thresholdMillis",
            new ParameterType<>("a number of milliseconds, such as 20 or 0.5", TraceParameters::millis),
            "0",
            "An operation that takes longer than this has the ring dumped. With 0, none does.");
    static final Parameter<Boolean> SLOW_RECEIVES = new Parameter<>(
            "trace.slowReceives",
            ParameterType.BOOLEAN,
            "yes",
            "Whether the threshold applies to receives, whose time includes the wait for a message.");
    static final Parameter<Long> DUMPS = new Parameter<>(
            "trace.dumps",
            ParameterType.wholeNumber(0, 100),
            "4",
            "How many dumps slow operations may cause, until the hook is reset.");
    static final Parameter<Path> FILE = new Parameter<>(
            "trace.file",
            ParameterType.PATH,
            "weft-trace.json",
            "Where dumps go. The process id and a number are put before the extension, which picks the format.");
    static final Parameter<Boolean> DUMP_AT_CLOSE = new Parameter<>(
            "trace.dumpAtClose",
            ParameterType.BOOLEAN,
            "no",
            "Whether the ring is dumped when Weft closes or the hook is uninstalled.");

    static final List<Parameter<?>> ALL = List.of(EVENTS, THRESHOLD, SLOW_RECEIVES, DUMPS, FILE, DUMP_AT_CLOSE);

    private TraceParameters() {}

    private static Duration millis(String text) {
        java.util.regex.Matcher number = MILLIS.matcher(text);
        if (!number.matches()) {
            throw new IllegalArgumentException();
        }
        return Duration.ofNanos(Math.round(Double.parseDouble(number.group(1)) * 1e6));
    }
}
