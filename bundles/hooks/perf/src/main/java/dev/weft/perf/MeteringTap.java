package dev.weft.perf;

import dev.weft.spi.Ledger;
import dev.weft.spi.Site;
import java.util.SplittableRandom;

/**
 * Also counts a {@link CpuEvent} during a sample of the posting calls. Those are not timed, and timed ones are not among
 * them, since each would measure the other.
 */
final class MeteringTap extends PerfTap {
    private final EventCounter counter;
    private final Sampler sampler;

    /** What was counted with no call between a start and a stop, or -1 if this call is not being measured. */
    private long overhead = -1;

    MeteringTap(Site site, Ledger<Figures> ledger, Ticker ticker, EventCounter counter) {
        super(site, ledger, ticker);
        this.counter = counter;
        // At most every other call, which leaves some to be timed.
        sampler = new Sampler(Math.max(2, site.settings().get(PerfHook.SAMPLE_ONE_IN)), new SplittableRandom());

        counter.prepare();
        figures.note(counter.problem());
    }

    @Override
    public void posting(int id, int flags, Object buffer, long offset, long length, long peer, long context) {
        if (sampler.picks(id) && counter.prepare()) {
            counter.start();
            overhead = counter.stop();
            if (overhead >= 0) {
                counter.start();
            }
        } else {
            super.posting(id, flags, buffer, offset, length, peer, context);
        }
    }

    @Override
    public void returned(int id, int flags, boolean accepted) {
        if (overhead >= 0) {
            long counted = counter.stop();
            if (accepted && counted >= 0) {
                figures.costs.of(counter.event(), Kind.of(flags)).add(counted - overhead);
            }
            overhead = -1;
        }
        figures.note(counter.problem());
        super.returned(id, flags, accepted);
    }

    @Override
    public void detached() {
        counter.close();
        super.detached();
    }
}
