package dev.weft.trace;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;

/**
 * Chrome's trace format, an event a line. An endpoint is a thread whose calls and completions are slices of a
 * nanosecond, since arrows need slices to hold on to. What lasts is an asynchronous span, since spans overlap.
 *
 * <p>Times count from the {@code origin} in {@code otherData}: a double cannot hold nanoseconds since 1970. {@code weft
 * trace merge} reads that, and the slices' names and arguments.
 */
final class ChromeFile {
    private static final int VERSION = 1;

    private final long pid = ProcessHandle.current().pid();
    private final Trace trace;
    private final Writer out;
    private final long origin;
    private long spans;

    ChromeFile(Trace trace, Writer out) {
        this.trace = trace;
        this.out = out;
        origin = trace.start();
    }

    void write() throws IOException {
        List<Source> endpoints = trace.endpoints();
        out.write("{\"displayTimeUnit\":\"ns\",\"otherData\":" + header(endpoints) + ",\"traceEvents\":[\n");
        out.write(label("process_name", Source.PROCESS, "weft " + pid).toString());
        for (Source source : endpoints) {
            add(label("thread_name", source, source.provider() + " " + source.address()));
        }
        for (Entry entry : trace.entries()) {
            if (entry.kind().family == Kind.Family.DELAY || entry.kind() == Kind.SLOW) {
                span(entry, entry.title(), argumentsOf(entry));
            } else {
                slice(entry);
            }
        }
        out.write("\n]}\n");
    }

    private JsonObject header(List<Source> endpoints) {
        JsonArray described = new JsonArray();
        for (Source source : endpoints) {
            JsonObject endpoint = new JsonObject();
            endpoint.addProperty("tid", source.number());
            endpoint.addProperty("address", source.address());
            endpoint.addProperty("opened", source.opened().toString());
            described.add(endpoint);
        }
        JsonObject header = new JsonObject();
        header.addProperty("weftTrace", VERSION);
        header.addProperty("origin", Instant.EPOCH.plusNanos(origin).toString());
        header.addProperty("pid", pid);
        header.add("endpoints", described);
        return header;
    }

    private void slice(Entry entry) throws IOException {
        JsonObject slice = timed("X", entry.title(), entry.source(), entry.time());
        slice.addProperty("dur", micros(1));
        slice.add("args", argumentsOf(entry));
        add(slice);
        String operation = Entry.operationOf(entry.flags());
        if (operation != null && entry.duration() > 0) {
            JsonObject arguments = new JsonObject();
            arguments.addProperty("endpoint", entry.source().number());
            arguments.addProperty(Field.ID.key, Integer.toUnsignedLong(entry.id()));
            span(entry, operation, arguments);
        }
    }

    private void span(Entry entry, String name, JsonObject arguments) throws IOException {
        JsonObject id = new JsonObject();
        id.addProperty("local", "0x" + Long.toHexString(++spans));
        JsonObject begin = timed("b", name, entry.source(), entry.start());
        JsonObject end = timed("e", name, entry.source(), entry.end());
        begin.add("id2", id);
        begin.add("args", arguments);
        end.add("id2", id);
        add(begin);
        add(end);
    }

    private JsonObject label(String what, Source source, String text) {
        JsonObject arguments = new JsonObject();
        arguments.addProperty("name", text);
        JsonObject label = event("M", what, source);
        label.add("args", arguments);
        return label;
    }

    private JsonObject timed(String phase, String name, Source source, long time) {
        JsonObject event = event(phase, name, source);
        event.addProperty("cat", "weft");
        event.addProperty("ts", micros(time - origin));
        return event;
    }

    private JsonObject event(String phase, String name, Source source) {
        JsonObject event = new JsonObject();
        event.addProperty("ph", phase);
        event.addProperty("name", name);
        event.addProperty("pid", pid);
        event.addProperty("tid", source.number());
        return event;
    }

    private void add(JsonObject event) throws IOException {
        out.append(",\n").append(event.toString());
    }

    private static JsonObject argumentsOf(Entry entry) {
        JsonObject arguments = new JsonObject();
        arguments.addProperty("time", TextFile.timeOf(entry));
        arguments.addProperty("endpoint", entry.source().number());
        entry.arguments().forEach((field, value) -> {
            if (value instanceof Long number) {
                arguments.addProperty(field.key, number);
            } else {
                arguments.addProperty(field.key, value.toString());
            }
        });
        return arguments;
    }

    private static BigDecimal micros(long nanos) {
        return BigDecimal.valueOf(nanos, 3);
    }
}
