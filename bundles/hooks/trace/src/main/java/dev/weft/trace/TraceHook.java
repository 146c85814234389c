package dev.weft.trace;

import dev.weft.api.Report;
import dev.weft.api.Table;
import dev.weft.spi.Hook;
import dev.weft.spi.Parameter;
import dev.weft.spi.Settings;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import dev.weft.spi.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** Keeps the latest calls, completions and delays of its endpoints in one ring, and writes them when asked or alarmed. */
@Component
public final class TraceHook implements Hook {
    static final String NAME = "ofi_hook_trace";

    /** Made at the first attach, since every process has this bundle and few trace. */
    private @Nullable Parts parts;

    private boolean stopped;

    private static final class Parts {
        final Ring ring = new Ring();
        final Pauses pauses = new Pauses(ring);
        final JfrFeed feed = new JfrFeed(ring, pauses);

        /** Its thread lives only while there is work. */
        final ExecutorService worker = new ThreadPoolExecutor(
                0,
                1,
                100,
                TimeUnit.MILLISECONDS,
                new LinkedBlockingQueue<>(),
                Threads.named("weft-trace"),
                new ThreadPoolExecutor.DiscardPolicy());

        final Dumper dumper = new Dumper(ring, pauses, worker);

        /** These take too long for an endpoint to wait. */
        void listen() {
            worker.execute(() -> {
                pauses.listen();
                feed.start();
            });
        }

        /** Returns when every dump has been written. */
        void close() {
            dumper.closing();
            worker.close();
            feed.close();
            pauses.close();
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return TraceParameters.ALL;
    }

    @Override
    public synchronized Tap attach(Site site) {
        Settings settings = site.settings();
        Threshold threshold = Threshold.of(settings);
        Dumper.Plan plan = Dumper.Plan.of(settings);
        long entries = settings.get(TraceParameters.EVENTS);
        if (stopped) {
            return new Tap() {};
        } else if (parts == null) {
            parts = new Parts();
            parts.listen();
        }
        parts.ring.resize(entries);
        parts.dumper.follow(plan);
        return new Recorder(site, parts.ring, threshold, parts.dumper);
    }

    @Override
    public synchronized Report report() {
        Ring.Usage usage = parts == null ? null : parts.ring.usage();
        if (parts == null || usage == null || (usage.kept() == 0 && usage.endpoints() == 0)) {
            return Hook.super.report();
        }
        Dumper.Tally tally = parts.dumper.tally();
        Table table = new Table(
                "ring",
                List.of("endpoints", "events", "overwritten", "slow", "dumps"),
                List.of(List.of(usage.endpoints(), usage.kept(), usage.overwritten(), tally.slow(), tally.dumps())));
        return new Report(NAME, List.of(table), tally.notes());
    }

    @Override
    public synchronized void reset() {
        if (parts != null) {
            parts.ring.clear();
            parts.dumper.reset();
        }
    }

    @Override
    public void save(Path file) throws IOException {
        Parts current;
        synchronized (this) {
            current = parts;
        }
        if (current == null) {
            throw new IllegalStateException(
                    "the hook trace has recorded nothing, since it has not been on any endpoint");
        }
        TraceFiles.write(Trace.of(current.ring.borrow(), current.pauses, current.ring.lastUsed()), file);
    }

    @Deactivate
    void stop() {
        Parts last;
        synchronized (this) {
            stopped = true;
            last = parts;
        }
        if (last != null) {
            last.close();
        }
    }
}
