package dev.weft.api;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Where the {@link Event}s of a domain's connections arrive ({@code fid_eq}). */
@ProviderType
public interface EventQueue extends AutoCloseable {
    /** Makes progress, and returns the oldest event if there is one ({@code fi_eq_read}). */
    @Nullable
    Event poll();

    /** Sleeps until there is an event, or returns null after the timeout ({@code fi_eq_sread}). */
    @Nullable
    Event await(Duration timeout) throws InterruptedException;

    /** Throws {@link IllegalStateException} while an endpoint uses this queue. */
    @Override
    void close();
}
