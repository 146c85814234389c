package dev.weft.perf;

import dev.weft.api.Report;
import dev.weft.api.Table;
import dev.weft.spi.SizeCounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Lays out copies of figures as a report. */
final class Tables {
    private static final String SERIES = "endpoint operation peer ";
    private static final String SPAN =
            SERIES + "count bytes errors per_second bytes_per_second samples p50_ns p99_ns max_ns";
    private static final String SIZES = SERIES + "size count bytes";
    private static final String LATENCY =
            SERIES + "under_100ns under_1us under_10us under_100us under_1ms under_10ms under_100ms under_1s longer";
    private static final String CALLS = "endpoint operation counter samples p50 p99 max";
    private static final long[] DECADES =
            LongStream.iterate(100, bound -> 10 * bound).limit(8).toArray();
    private static final double[] PERCENTILES = {50, 99, 100};

    private final List<List<Object>> total = new ArrayList<>();
    private final List<List<Object>> interval = new ArrayList<>();
    private final List<List<Object>> sizes = new ArrayList<>();
    private final List<List<Object>> latency = new ArrayList<>();
    private final List<List<Object>> calls = new ArrayList<>();

    private final Set<String> notes = new LinkedHashSet<>();

    private Tables() {}

    static Report report(List<Figures.Copy> endpoints) {
        Tables tables = new Tables();
        endpoints.forEach(tables::add);
        return new Report(
                PerfHook.NAME,
                List.of(
                        table("total", SPAN, tables.total),
                        table("interval", SPAN, tables.interval),
                        table("sizes", SIZES, tables.sizes),
                        table("latency", LATENCY, tables.latency),
                        table("calls", CALLS, tables.calls)),
                List.copyOf(tables.notes));
    }

    private void add(Figures.Copy figures) {
        if (figures.note() != null) {
            notes.add(figures.note());
        }
        figures.series().stream()
                .sorted(Comparator.comparing(Series.Copy::kind))
                .forEach(series -> add(figures, series));
        for (CallCosts.Cost cost : figures.costs()) {
            List<Object> key = List.of(
                    figures.endpoint(), cost.kind().toString(), cost.event().toString());
            calls.add(join(key, cost.samples().cells(PERCENTILES)));
        }
    }

    private void add(Figures.Copy figures, Series.Copy series) {
        List<Object> key = List.of(figures.endpoint(), series.kind().toString(), series.peer());
        total.add(join(key, cells(series.total(), figures.totalNanos())));
        if (figures.intervalNanos() > 0 && !series.interval().counts().equals(Series.Counts.NONE)) {
            interval.add(join(key, cells(series.interval(), figures.intervalNanos())));
        }
        SizeCounts bySize = series.sizes();
        for (int bucket : bySize.filled()) {
            sizes.add(join(key, List.of(SizeCounts.BUCKETS.get(bucket), bySize.count(bucket), bySize.bytes(bucket))));
        }
        if (series.total().latencies().count() > 0) {
            latency.add(join(key, series.total().latencies().spread(DECADES)));
        }
    }

    private static List<Object> cells(Series.Span span, long nanos) {
        Series.Counts counts = span.counts();
        double seconds = nanos == 0 ? Double.NaN : nanos / 1e9;
        return join(
                List.of(
                        counts.count(),
                        counts.bytes(),
                        counts.errors(),
                        counts.count() / seconds,
                        counts.bytes() / seconds),
                span.latencies().cells(PERCENTILES));
    }

    private static List<Object> join(List<Object> first, List<Object> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Table table(String name, String columns, List<List<Object>> rows) {
        return new Table(name, List.of(columns.split(" ")), rows);
    }
}
