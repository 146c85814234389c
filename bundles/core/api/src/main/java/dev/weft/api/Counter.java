package dev.weft.api;

import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/** Counts the operations that have ended, with or without a completion ({@code fid_cntr}). See {@link EndpointOptions}. */
@ProviderType
public interface Counter extends AutoCloseable {
    /** Makes progress, and returns how many have succeeded ({@code fi_cntr_read}). */
    long value();

    /** Makes progress, and returns how many have failed ({@code fi_cntr_readerr}). */
    long errors();

    void add(long value, long errors);

    void set(long value, long errors);

    /**
     * Sleeps until the value has reached a threshold ({@code fi_cntr_wait}).
     *
     * @return false after the timeout, or if the count of errors changes meanwhile
     */
    boolean await(long threshold, Duration timeout) throws InterruptedException;

    /** Throws {@link IllegalStateException} while an endpoint uses this counter. */
    @Override
    void close();
}
