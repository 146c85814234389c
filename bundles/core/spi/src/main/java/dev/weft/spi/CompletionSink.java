package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.Completion;
import dev.weft.api.FabricException;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** A completion queue as an endpoint writes it. It always has room: the handle refuses operations before it would not. */
@ProviderType
public interface CompletionSink {
    void add(long context, int flags, long length, long tag, long data, long peer);

    /** Adds the rare parts of a {@link Completion} to the one that was added last. */
    void annotate(long messageLength, @Nullable Address unknownSource, @Nullable FabricException error);
}
