package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/** A listener's place in the {@link Registry}. */
@ProviderType
public interface Subscription extends AutoCloseable {
    /** Stops the calls. One that has begun may still finish. */
    @Override
    void close();
}
