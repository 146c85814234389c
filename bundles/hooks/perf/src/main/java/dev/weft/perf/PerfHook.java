package dev.weft.perf;

import dev.weft.api.Report;
import dev.weft.spi.Hook;
import dev.weft.spi.Ledger;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Exact counts and sampled latencies, by endpoint, operation and peer. */
@Component
public final class PerfHook implements Hook {
    static final String NAME = "ofi_hook_perf";

    static final Parameter<Long> SAMPLE_ONE_IN = new Parameter<>(
            "perf.sampleOneIn",
            ParameterType.wholeNumber(1, 1_000_000),
            "128",
            "One operation in so many is timed, picked at random. Counts and bytes are always exact.");

    static final Parameter<Long> INTERVAL = new Parameter<>(
            "perf.intervalMillis",
            ParameterType.wholeNumber(10, Integer.MAX_VALUE),
            "1000",
            "The time that the perf hook's interval table covers.");

    static final Parameter<Optional<CpuEvent>> COUNTER = new Parameter<>(
            "perf.cntr",
            new ParameterType<>("cpu_cycles, cpu_instr or page_faults", CpuEvent::parse),
            "",
            "What the kernel is to count during a sample of the posting calls.");

    private final Ledger<Figures> ledger = new Ledger<>(Figures::new);
    private final Ticker ticker = new Ticker();

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(SAMPLE_ONE_IN, INTERVAL, COUNTER);
    }

    @Override
    public Tap attach(Site site) {
        Optional<CpuEvent> event = site.settings().get(COUNTER);
        return event.isEmpty()
                ? new PerfTap(site, ledger, ticker)
                : new MeteringTap(site, ledger, ticker, new EventCounter(event.get()));
    }

    @Override
    public Report report() {
        return Tables.report(ledger.read(Figures::copy));
    }

    @Override
    public void reset() {
        ledger.reset();
    }
}
