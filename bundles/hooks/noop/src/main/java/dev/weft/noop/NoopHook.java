package dev.weft.noop;

import dev.weft.spi.Hook;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import org.osgi.service.component.annotations.Component;

/** The smallest hook. Its tap is shown every call and completion, and overrides none of them. */
@Component
public final class NoopHook implements Hook {
    @Override
    public String name() {
        return "ofi_hook_noop";
    }

    @Override
    public Tap attach(Site site) {
        return new Tap() {};
    }
}
