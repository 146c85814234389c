package dev.weft.cli.trace;

import com.google.gson.JsonObject;
import dev.weft.cli.trace.Pairing.Place;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Copies the events of several files into one, on one clock, and adds a flow event at each end of a message. */
final class Merger {
    private final List<TraceFile> files = new ArrayList<>();
    private final Pairing.Outcome outcome;
    private final long origin;

    /** The number of each flow, which is negative where it ends. */
    private final Map<Place, Long> flows = new HashMap<>();

    private String separator = "\n";

    Merger(List<Path> inputs, Duration skew) throws IOException {
        Pairing pairing = new Pairing(skew);
        for (Path input : inputs) {
            files.add(TraceFile.open(input));
            pairing.read(files.size() - 1, files.getLast());
        }
        outcome = pairing.link();
        origin = files.stream().mapToLong(TraceFile::origin).min().orElseThrow();
        long flow = 0;
        for (Pairing.Link link : outcome.links()) {
            flows.put(link.send(), ++flow);
            flows.put(link.receive(), -flow);
        }
    }

    /** Writes the file whole or not at all, for its owner alone, and returns what to tell the user. */
    String writeTo(Path output) throws IOException {
        Path folder = output.toAbsolutePath().getParent();
        if (Files.exists(output, LinkOption.NOFOLLOW_LINKS)
                && !Files.isRegularFile(output, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException("cannot write " + output + ": it is a folder, a link or a device");
        } else if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new IOException("cannot write " + output + ": " + folder + " is no folder that you may write to");
        } else if (isTraceOfOneProcess(output)) {
            throw new IOException(
                    output + " is the trace of a process, and would be lost; name the file to write first");
        }
        Path draft = Files.createTempFile(folder, ".weft-trace", ".part");
        try {
            try (Writer out =
                    new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(draft), StandardCharsets.UTF_8))) {
                write(out);
            }
            Files.move(draft, output, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        String summary = output + ": linked " + outcome.links().size() + " messages, of " + outcome.sends()
                + " sends and " + outcome.receives() + " receives";
        return outcome.early() == 0
                ? summary
                : summary + "\n" + outcome.early()
                        + " receives precede their sends; if the hosts' clocks differ, raise --skew-millis";
    }

    private void write(Writer out) throws IOException {
        out.write("{\"displayTimeUnit\":\"ns\",\"otherData\":{\"weftMerge\":1,\"origin\":\""
                + Instant.EPOCH.plusNanos(origin) + "\"},\"traceEvents\":[");
        Set<Long> pids = new HashSet<>();
        for (int number = 0; number < files.size(); number++) {
            long pid = files.get(number).pid();
            while (!pids.add(pid)) { // processes of different hosts or containers
                pid++;
            }
            copy(number, pid, out);
        }
        out.write("\n]}\n");
    }

    private void copy(int number, long pid, Writer out) throws IOException {
        TraceFile file = files.get(number);
        file.forEachEvent((index, event) -> {
            event.addProperty("pid", pid);
            if (event.has("ts")) {
                event.addProperty("ts", BigDecimal.valueOf(file.timeOf(event) - origin, 3));
            }
            add(event, out);
            Long flow = flows.get(new Place(number, index));
            if (flow != null) {
                add(flowAt(event, flow), out);
            }
        });
    }

    private void add(JsonObject event, Writer out) throws IOException {
        out.append(separator).append(event.toString());
        separator = ",\n";
    }

    private static JsonObject flowAt(JsonObject slice, long flow) {
        JsonObject event = new JsonObject();
        event.addProperty("ph", flow > 0 ? "s" : "f");
        event.addProperty("name", "message");
        event.addProperty("cat", "weft");
        event.addProperty("id", Math.abs(flow));
        event.addProperty("bp", "e"); // it belongs to the slice around it, not to the next
        Stream.of("pid", "tid", "ts").forEach(key -> event.add(key, slice.get(key)));
        return event;
    }

    private static boolean isTraceOfOneProcess(Path file) {
        try {
            TraceFile.open(file);
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
