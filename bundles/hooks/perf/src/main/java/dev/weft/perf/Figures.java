package dev.weft.perf;

import dev.weft.api.Address;
import dev.weft.spi.Ledger;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** All that is known of one endpoint. Its time runs only while the hook is on. */
final class Figures implements Ledger.Account<Figures> {

    /** The figures at one moment. A span of 0 ns stands for none. */
    record Copy(
            long endpoint,
            long totalNanos,
            long intervalNanos,
            List<Series.Copy> series,
            List<CallCosts.Cost> costs,
            @Nullable String note) {}

    final PeerSeries peers = new PeerSeries();
    final CallCosts costs = new CallCosts();
    final Timings timings = new Timings();

    private final long endpoint;

    private @Nullable String note;

    private boolean running;
    private long intervalStart;
    private long nanosBeforeInterval;
    private long lastIntervalNanos;

    Figures(long endpoint) {
        this.endpoint = endpoint;
    }

    void resume(LongFunction<@Nullable Address> vector) {
        peers.catchUp(vector);
        note = null;
        running = true;
        intervalStart = System.nanoTime();
    }

    void pause() {
        endInterval();
        lastIntervalNanos = 0;
        running = false;
    }

    void forget(int peer) {
        timings.flush();
        peers.forget(peer);
    }

    void endInterval() {
        timings.flush();
        long now = System.nanoTime();
        lastIntervalNanos = now - intervalStart;
        nanosBeforeInterval += lastIntervalNanos;
        intervalStart = now;
        peers.endInterval();
    }

    /** Why calls are not being measured, or null. */
    void note(@Nullable String note) {
        this.note = note;
    }

    Copy copy() {
        timings.flush();
        long totalNanos = nanosBeforeInterval + (running ? System.nanoTime() - intervalStart : 0);
        return new Copy(endpoint, totalNanos, lastIntervalNanos, peers.copy(), costs.list(), note);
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
        costs.addAll(other.costs);
    }
}
