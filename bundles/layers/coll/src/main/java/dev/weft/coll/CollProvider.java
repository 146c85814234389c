package dev.weft.coll;

import dev.weft.api.CollectiveChannel;
import dev.weft.api.Collectives;
import dev.weft.spi.CollectiveProvider;
import dev.weft.spi.Settings;
import org.osgi.service.component.annotations.Component;

/** Collectives over any channel. */
@Component
public final class CollProvider implements CollectiveProvider {
    @Override
    public String name() {
        return "off_coll";
    }

    @Override
    public <T> Collectives open(CollectiveChannel<T> channel, Settings settings) {
        return new Group<>(channel);
    }
}
