package dev.weft.spi;

import dev.weft.api.CollectiveChannel;
import dev.weft.api.Collectives;
import org.osgi.annotation.versioning.ConsumerType;

/** An offload provider of collective operations. Its name starts with {@code off_}. */
@ConsumerType
public interface CollectiveProvider extends Plugin {
    /**
     * Opens one rank's side of a group, and sends nothing. The registry's handle checks the arguments of each call, and
     * passes null for a buffer that this rank has no use for.
     */
    <T> Collectives open(CollectiveChannel<T> channel, Settings settings);
}
