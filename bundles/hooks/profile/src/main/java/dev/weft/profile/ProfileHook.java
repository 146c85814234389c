package dev.weft.profile;

import dev.weft.api.Report;
import dev.weft.spi.Hook;
import dev.weft.spi.Ledger;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** libfabric's table of calls and bytes by size. */
@Component
public final class ProfileHook implements Hook {
    static final String NAME = "ofi_hook_profile";

    private final Ledger<Profile> ledger = new Ledger<>(Profile::new);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Tap attach(Site site) {
        return new ProfileTap(site, ledger);
    }

    @Override
    public Report report() {
        return new Report(NAME, List.of(Profile.table(ledger.read(Profile::copy))), List.of());
    }

    @Override
    public void reset() {
        ledger.reset();
    }
}
