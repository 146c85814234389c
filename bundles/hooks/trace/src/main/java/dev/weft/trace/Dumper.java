package dev.weft.trace;

import static java.util.Objects.requireNonNull;

import dev.weft.spi.Log;
import dev.weft.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the ring to files of its own naming, off the threads that carry messages. */
final class Dumper {
    private static final System.Logger LOG = Log.of(TraceHook.NAME, Log.Subsystem.CORE);

    /** Which dumps are wanted. */
    record Plan(Path file, long most, boolean atClose) {
        static Plan of(Settings settings) {
            return new Plan(
                    settings.get(TraceParameters.FILE).toAbsolutePath(),
                    settings.get(TraceParameters.DUMPS),
                    settings.get(TraceParameters.DUMP_AT_CLOSE));
        }

        /** The first name that no earlier dump of this process has. */
        Path nextFile() {
            Path named = Files.isDirectory(file) ? file.resolve(TraceParameters.FILE.defaultValue()) : file;
            String name = String.valueOf(named.getFileName());
            int dot = name.lastIndexOf('.') < 0 ? name.length() : name.lastIndexOf('.');
            String stem = name.substring(0, dot) + "-" + ProcessHandle.current().pid() + "-";
            return IntStream.iterate(1, number -> number + 1)
                    .mapToObj(number -> named.resolveSibling(stem + number + name.substring(dot)))
                    .filter(candidate -> !Files.exists(candidate, LinkOption.NOFOLLOW_LINKS))
                    .findFirst()
                    .orElseThrow();
        }
    }

    record Tally(long slow, long dumps, List<String> notes) {}

    private final Ring ring;
    private final Pauses pauses;
    private final Executor worker;
    private final List<String> notes = new ArrayList<>();
    private @Nullable Plan plan;
    private long slow;
    private long dumps;
    private long lastDump;

    Dumper(Ring ring, Pauses pauses, Executor worker) {
        this.worker = worker;
        this.ring = ring;
        this.pauses = pauses;
    }

    synchronized void follow(Plan wanted) {

        plan = wanted;
    }

    /** One stall makes all that is outstanding slow, so only the time since the last dump counts towards the next. */
    synchronized void slow(long endpoint, int flags, long now, long took, Threshold threshold) {
        slow++;
        Plan current = requireNonNull(plan);
        if (dumps < current.most() && (dumps == 0 || now - lastDump > threshold.nanos())) {
            dumps++;
            List<Ring.Slice> held = ring.borrow();
            worker.execute(() -> dump(
                    current,
                    held,
                    now,
                    System.Logger.Level.WARNING,
                    String.format(
                            Locale.ROOT,
                            "An operation (%s) of endpoint %d took %.3f ms",
                            Entry.operationOf(flags),
                            endpoint,
                            took / 1e6)));
            lastDump = System.nanoTime(); // the time spent here is no new stall
        }
    }

    synchronized Tally tally() {
        return new Tally(slow, dumps, List.copyOf(notes));
    }

    synchronized void reset() {
        slow = 0;
        dumps = 0;
        notes.clear();
    }

    synchronized void closing() {
        Plan current = plan;
        if (current != null && current.atClose()) {
            worker.execute(() ->
                    dump(current, ring.borrow(), ring.lastUsed(), System.Logger.Level.INFO, "The hook has stopped"));
        }
    }

    private void dump(Plan current, List<Ring.Slice> held, long until, System.Logger.Level level, String cause) {
        try {
            Path file = current.nextFile();
            TraceFiles.write(Trace.of(held, pauses, until), file);
            tell(level, cause + ", and the trace is in " + file + ".");
        } catch (IOException e) {
            tell(System.Logger.Level.WARNING, cause + ", but the trace is lost: " + e.getMessage() + ".");
        }
    }

    private void tell(System.Logger.Level level, String note) {
        LOG.log(level, "{0}", note);
        synchronized (this) {
            notes.add(note);
        }
    }
}
