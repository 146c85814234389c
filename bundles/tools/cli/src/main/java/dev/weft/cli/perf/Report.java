package dev.weft.cli.perf;

import dev.weft.cli.Json;
import java.io.Console;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** Prints results to standard output, as a table or as JSON lines, and what is under way to standard error. */
final class Report {
    private static final String ROW = "%-9s %-9s %7s %10s %12s %11s %9s %9s %9s";

    private final boolean json;
    private final boolean timeline;
    private final int total;
    private final boolean terminal =
            Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    private int done;

    Report(boolean json, boolean timeline, int total) {
        this.timeline = timeline;
        this.json = json;
        this.total = total;
    }

    void warming() {
        status("warming every provider and buffer kind");
    }

    void starting(Plan plan) {
        status("[%d/%d] %s %s %s"
                .formatted(done + 1, total, plan.provider(), Plan.spell(plan.workload()), Sizes.format(plan.size())));
    }

    void add(Result result) {
        if (terminal) {
            System.err.print("\r\033[K");
        }
        if (!json && done == 0) {
            System.out.println(ROW.formatted(
                    "provider", "test", "size", "time/msg", "messages/s", "bandwidth", "p50", "p99", "p99.9"));
        }
        System.out.println(json ? jsonLine(result) : row(result));
        if (!json && result.paths().size() > 1) {
            System.out.println("  paths: " + String.join(", ", result.paths()));
        }
        done++;
    }

    private void status(String text) {
        if (terminal) {
            System.err.print("\r\033[K" + text + "...");
        } else if (!json && done == 0) {
            System.err.println(text + "..."); // from here on the rows themselves show progress
        }
    }

    private static String row(Result result) {
        Plan plan = result.plan();
        boolean sampled = result.roundTrips() != null;
        return ROW.formatted(
                        plan.provider(),
                        Plan.spell(plan.workload()),
                        Sizes.format(plan.size()),
                        time(result.nanosPerOperation()),
                        format("%,.0f", result.operationsPerSecond()),
                        format("%,.0f MB/s", result.bytesPerSecond() / 1e6),
                        sampled ? time(result.percentile(50)) : "",
                        sampled ? time(result.percentile(99)) : "",
                        sampled ? time(result.percentile(99.9)) : "")
                .stripTrailing();
    }

    private String jsonLine(Result result) {
        Plan plan = result.plan();
        StringJoiner line = new StringJoiner(",", "{", "}")
                .add(text("test", Plan.spell(plan.workload())))
                .add("\"size\":" + plan.size())
                .add(format("\"ns_per_op\":%.1f", result.nanosPerOperation()))
                .add(text("provider", plan.provider()))
                .add(text("buffers", Plan.spell(plan.buffers())))
                .add(text("threading", Plan.spell(plan.threading())))
                .add(text("progress", Plan.spell(plan.progress())))
                .add("\"iterations\":" + result.timed().iterations())
                .add("\"verified\":" + plan.verify())
                .add(format("\"allocated_bytes_per_op\":%.3f", result.allocatedPerOperation()));
        if (result.roundTrips() != null) {
            line.add(format("\"p50_ns\":%.1f", result.percentile(50)))
                    .add(format("\"p99_ns\":%.1f", result.percentile(99)))
                    .add(format("\"p999_ns\":%.1f", result.percentile(99.9)));
        }
        if (!result.paths().isEmpty()) {
            line.add("\"paths\":" + Json.of(result.paths()));
        }
        if (timeline) {
            line.add("\"timeline\":" + timeline(result));
        }
        return line.toString();
    }

    private static String timeline(Result result) {
        StringJoiner points = new StringJoiner(",", "[", "]");
        long elapsed = 0;
        for (Round round : result.rounds()) {
            elapsed += round.nanos();
            double rate = 1e9 * round.iterations() * result.plan().operations() / round.nanos();
            points.add(format("[%.3f,", elapsed / 1e9) + format("%.0f]", rate));
        }
        return points.toString();
    }

    private static String text(String key, String value) {
        return Json.of(key) + ":" + Json.of(value);
    }

    private static String time(double nanos) {
        if (nanos < 1e3) {
            return format("%.1f ns", nanos);
        }
        return nanos < 1e6 ? format("%.2f us", nanos / 1e3) : format("%.2f ms", nanos / 1e6);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
