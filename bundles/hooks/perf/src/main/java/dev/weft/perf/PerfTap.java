package dev.weft.perf;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.api.Subscription;
import dev.weft.spi.Ledger;
import dev.weft.spi.Log;
import dev.weft.spi.PostTimes;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Counts every completion, and times a sample of the operations. Only those read the clock. */
class PerfTap implements Tap {
    private static final Logger LOG = Log.of(PerfHook.NAME, Log.Subsystem.CORE);

    final Figures figures;

    private final Site site;
    private final Ledger<Figures> ledger;
    private final LongFunction<@Nullable Address> vector;
    private final PeerSeries peers;
    private final Sampler sampler;
    private final PostTimes sampled = new PostTimes(16);
    private final Subscription ticks;
    private boolean closing;
    private boolean detached;

    PerfTap(Site site, Ledger<Figures> ledger, Ticker ticker) {
        this.site = site;
        this.ledger = ledger;
        sampler = new Sampler(site.settings().get(PerfHook.SAMPLE_ONE_IN), new SplittableRandom());
        ticks = ticker.every(site.settings().get(PerfHook.INTERVAL), () -> site.visit(this::endInterval));
        figures = ledger.open(site);
        vector = site::addressOf;
        figures.resume(vector);
        peers = figures.peers;
    }

    @Override
    public void posting(int id, int flags, Object buffer, long offset, long length, long peer, long context) {
        if (sampler.picks(id)) {
            sampled.put(id, System.nanoTime());
        }
    }

    @Override
    public void returned(int id, int flags, boolean accepted) {
        if (!accepted) {
            sampled.take(id);
        }
    }

    @Override
    public final void completed(
            int id,
            int flags,
            long length,
            long peer,
            long tag,
            long data,
            long context,
            @Nullable FabricException error) {
        long posted = sampled.take(id);
        long nanos = posted == PostTimes.UNKNOWN ? -1 : System.nanoTime() - posted;
        Series series = peers.of(Kind.of(flags), peer, vector);
        if (error != null) {
            series.failed();
            return;
        }
        series.succeeded(length);
        if (nanos >= 0) {
            figures.timings.add(series, nanos);
        }
    }

    @Override
    public final void forgetting(long peer) {
        figures.forget((int) peer);
    }

    @Override
    public final void closing(FabricException cause) {
        closing = true;
    }

    @Override
    public void detached() {
        detached = true;
        ticks.close();
        figures.pause();
        ledger.close(site);
        if (closing && !figures.isEmpty() && LOG.isLoggable(Level.DEBUG)) {
            LOG.log(Level.DEBUG, "the figures of {0}:\n{1}", site.address(), Tables.report(List.of(figures.copy())));
        }
    }

    /** A tick may have been waiting at the gate while the hook was taken off. */
    private void endInterval() {
        if (!detached) {
            figures.endInterval();
        }
    }
}
