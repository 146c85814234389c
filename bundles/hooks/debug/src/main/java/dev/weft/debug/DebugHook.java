package dev.weft.debug;

import dev.weft.api.Report;
import dev.weft.spi.Hook;
import dev.weft.spi.Parameter;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Catches a program's mistakes, and says where it made them. It changes no result. */
@Component
public final class DebugHook implements Hook {
    static final String NAME = "ofi_hook_debug";

    private final Findings findings = new Findings();
    private final BusyMemory memory = new BusyMemory();
    private final Patrol patrol = new Patrol(findings);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return Options.PARAMETERS;
    }

    @Override
    public Tap attach(Site site) {
        return patrol.enlist(site, callers -> new Inspector(site, findings, memory, callers, patrol));
    }

    @Override
    public Report report() {
        return findings.report(patrol.outstanding());
    }

    @Override
    public void reset() {
        findings.reset();
    }
}
