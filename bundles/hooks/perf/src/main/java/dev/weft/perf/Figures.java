package dev.weft.perf;

import dev.weft.spi.Ledger;
import dev.weft.spi.Site;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that is known of one endpoint. Its time runs only while the hook is on. */
final class Figures implements Ledger.Account<Figures> {
    /** A kind of call, and what is counted during it. */
    record Call(Kind kind, CpuEvent event) {}

    /** The figures at one moment. A span of 0 ns stands for none. */
    record Copy(
            long endpoint,
            long totalNanos,
            long intervalNanos,
            List<Series.Copy> series,
            Map<Call, Samples> costs,
            @Nullable String note) {}

    final PeerSeries peers = new PeerSeries();

    private final long endpoint;
    private final Map<Call, Samples> costs = new LinkedHashMap<>();
    private @Nullable String note;

    private boolean running;
    private long intervalStart;
    private long nanosBeforeInterval;
    private long lastIntervalNanos;

    Figures(long endpoint) {
        this.endpoint = endpoint;
    }

    void resume(Site site) {
        peers.catchUp(site);
        note = null;
        running = true;
        intervalStart = System.nanoTime();
    }

    void pause() {
        endInterval();
        lastIntervalNanos = 0;
        running = false;
    }

    void endInterval() {
        long now = System.nanoTime();
        lastIntervalNanos = now - intervalStart;
        nanosBeforeInterval += lastIntervalNanos;
        intervalStart = now;
        peers.endInterval();
    }

    Samples costOf(Call call) {
        Samples samples = costs.get(call);
        return samples != null ? samples : costs.computeIfAbsent(call, _ -> new Samples());
    }

    /** Why calls are not being measured, or null. */
    void note(@Nullable String note) {
        this.note = note;
    }

    Copy copy() {
        long totalNanos = nanosBeforeInterval + (running ? System.nanoTime() - intervalStart : 0);
        return new Copy(endpoint, totalNanos, lastIntervalNanos, peers.copy(), new LinkedHashMap<>(costs), note);
    }

    @Override
    public boolean isEmpty() {
        return peers.isEmpty() && costs.isEmpty();
    }

    @Override
    public void clear() {
        peers.clear();
        costs.clear();
        intervalStart = System.nanoTime();
        nanosBeforeInterval = 0;
        lastIntervalNanos = 0;
    }

    @Override
    public void addAll(Figures other) {
        peers.addToOthers(other.peers);
        other.costs.forEach((call, samples) -> costOf(call).addAll(samples));
    }
}
