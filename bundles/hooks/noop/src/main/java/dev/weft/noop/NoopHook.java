package dev.weft.noop;

import dev.weft.spi.Hook;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import org.osgi.service.component.annotations.Component;

/** The smallest hook. Its tap is shown every post, and does nothing about it. */
@Component
public final class NoopHook implements Hook {
    @Override
    public String name() {
        return "ofi_hook_noop";
    }

    @Override
    public Tap attach(Site site) {
        return new Tap() {
            @Override
            public void posting(int id, int flags, Object buffer, long offset, long length, long peer, long context) {}
        };
    }
}
