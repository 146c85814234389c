package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/** A listener's place in the {@link Registry}, or an endpoint's in a multicast group. */
@ProviderType
public interface Subscription extends AutoCloseable {
    /** Ends it. A call to a listener that has begun may still finish. */
    @Override
    void close();
}
